import type { RunConfiguration } from '../../../shared/api/programs.ts';

/** The `measurements.launch` and `run_configurations.configuration` columns. */
interface RunConfigurationJson {
  args: string;
  linkFlags: string;
  buildFlags: string;
  environment: string;
  directory: string;
  input: string;
}

export function encodeRunConfiguration(configuration: RunConfiguration): string {
  const json: RunConfigurationJson = {
    args: configuration.args,
    linkFlags: configuration.linkFlags,
    buildFlags: configuration.buildFlags,
    environment: configuration.environment,
    directory: configuration.directory,
    input: configuration.input,
  };
  return JSON.stringify(json);
}

export function decodeRunConfiguration(text: string): RunConfiguration {
  const json: RunConfigurationJson = JSON.parse(text);
  return {
    args: json.args,
    linkFlags: json.linkFlags,
    buildFlags: json.buildFlags,
    environment: json.environment,
    directory: json.directory,
    input: json.input,
  };
}
