import { isSameOptionName, toKebabCase, withKebabCaseKeys } from '../../shared/option-names.ts';
import type { FormatName, OptionValue, PassDescription, StepRequest } from '../../shared/pass-description.ts';
import { InputError, UsageError } from '../core/errors.ts';
import type { Module } from '../core/ir/module.ts';
import type { StepObserver } from '../core/pass/context.ts';
import { findOptionName, parseOptionValue } from '../core/pass/options.ts';
import { findPass, runPasses } from '../core/pass/pass-manager.ts';
import { PASS_TABLES } from '../formats/registry.ts';

const FORMAT_NAMES = Object.keys(PASS_TABLES) as FormatName[];
const ALL_PASSES = FORMAT_NAMES.flatMap((format) => PASS_TABLES[format].passes);

/** Runs the passes of `request` on a fork of `module` and returns the fork. `module` is never modified. */
export function runStep(module: Module, request: StepRequest, observer: StepObserver = {}): Module {
  if (module.viewOnlyDiagnostic) throw new InputError(module.viewOnlyDiagnostic);
  const printedPass = observer.printAfter?.passName ?? 'all';
  if (printedPass !== 'all') validatePassName(module.format, printedPass);
  return runPasses(PASS_TABLES[module.format], module, normalizeRequest(module.format, request), observer);
}

/** Validates the passes and settings of `request`. Returns it with the setting keys in kebab case. */
export function normalizeRequest(format: FormatName, request: StepRequest): StepRequest {
  for (const name of request.passes) validatePassName(format, name);
  if (!request.settings) return request;
  const settings = Object.entries(request.settings).map(([key, value]) => [validateSetting(key, value), value]);
  return { ...request, settings: Object.fromEntries(settings) };
}

export function getPassDescriptions(): PassDescription[] {
  return FORMAT_NAMES.flatMap((format) =>
    PASS_TABLES[format].passes.map(({ name, summary, options, supportsBlockSelection = false, members = [] }) => ({
      name,
      summary,
      format,
      supportsBlockSelection,
      options: withKebabCaseKeys(options),
      members: members.map((member) => ({ name: member.name, summary: member.summary })),
    })),
  );
}

function validatePassName(format: FormatName, name: string): void {
  if (findPass(PASS_TABLES[format], name)) return;
  const formats = FORMAT_NAMES.filter((other) => findPass(PASS_TABLES[other], name)).join(' and ');
  if (formats) throw new UsageError(`${name} supports only ${formats} input, not ${format}.`);
  const names = PASS_TABLES[format].passes.flatMap((pass) => [pass, ...(pass.members ?? [])]).map((pass) => pass.name);
  throw new UsageError(`Unknown pass "${name}". Valid passes: ${names.join(', ')}.`);
}

/** Returns the kebab-case form of `key`. An option of another format is valid, and has no effect. */
function validateSetting(key: string, value: OptionValue): string {
  for (const pass of ALL_PASSES) {
    const name = findOptionName(pass, key);
    if (name === undefined) continue;
    const displayedKey = `${pass.name}.${toKebabCase(name)}`;
    parseOptionValue(displayedKey, String(value), pass.options[name]);
    return displayedKey;
  }
  throw new UsageError(describeUnknownSetting(key));
}

function describeUnknownSetting(key: string): string {
  const [, passName, optionName] = /^(.*?)\.(.*)$/s.exec(key) ?? [];
  if (passName === undefined) return `Invalid option key "${key}": expected the form pass.option.`;
  const isNamed = ({ name }: { name: string }): boolean => isSameOptionName(name, passName);
  const pipeline = ALL_PASSES.find(({ members }) => members?.some(isNamed));
  if (pipeline) return `${passName} uses the options of ${pipeline.name}. Set ${pipeline.name}.${optionName} instead.`;
  const passes = ALL_PASSES.filter(isNamed);
  const joinUnique = (names: string[]): string => [...new Set(names)].join(', ') || 'none';
  if (passes.length === 0)
    return `Unknown pass "${passName}". Valid passes: ${joinUnique(ALL_PASSES.map(({ name }) => name))}.`;
  const validNames = joinUnique(passes.flatMap(({ options }) => Object.keys(options).map(toKebabCase)));
  return `${passName} has no option "${optionName}". Valid options: ${validNames}.`;
}
