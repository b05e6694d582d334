import type { OptionDescription, OptionValue } from '../../../shared/pass-description.ts';
import { UsageError } from '../errors.ts';
import type { Options, Pass } from './pass.ts';
import { isSameOptionName } from '../../../shared/option-names.ts';

/** Returns the key in `pass.options` that the setting `key`, of the form `pass.option`, refers to, if any. */
export function findOptionName(pass: Pass, key: string): string | undefined {
  return Object.keys(pass.options).find((name) => isSameOptionName(`${pass.name}.${name}`, key));
}

/** Returns the default options of `pass`, overridden by those `settings` that refer to one. */
export function resolveOptions(pass: Pass, settings: Record<string, OptionValue>): Options {
  const options: Options = {};
  for (const [name, option] of Object.entries(pass.options)) options[name] = option.default;
  for (const [key, value] of Object.entries(settings)) {
    const name = findOptionName(pass, key);
    if (name !== undefined) options[name] = parseOptionValue(key, String(value), pass.options[name]);
  }
  return options;
}

export function parseOptionValue(key: string, text: string, option: OptionDescription): OptionValue {
  if (typeof option.default === 'string') return text;
  if (typeof option.default === 'boolean') {
    if (['true', 'on', '1'].includes(text)) return true;
    if (['false', 'off', '0'].includes(text)) return false;
    throw new UsageError(`${key} must be true or false, not "${text}".`);
  }
  const { min = -Infinity, max = Infinity } = option;
  const value = text.trim() === '' ? NaN : Number(text);
  if (value >= min && value <= max) return value;
  const rangeText = (min > -Infinity ? ` from ${min}` : '') + (max < Infinity ? ` up to ${max}` : '');
  throw new UsageError(`${key} must be a number${rangeText}, not "${text}".`);
}
