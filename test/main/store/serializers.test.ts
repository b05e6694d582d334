import { expect, it } from 'vitest';
import type { FunctionProfile } from '../../../src/main/core/profile/profile.ts';
import { decodeBuildSource, encodeBuildSource } from '../../../src/main/store/serializers/build-source.ts';
import { decodeFunctionProfile, encodeFunctionProfile } from '../../../src/main/store/serializers/function-profile.ts';
import { decodeMeasurement, encodeMeasurement } from '../../../src/main/store/serializers/measurement.ts';
import {
  decodeMatchSummary,
  decodeProfileMatch,
  encodeMatchSummary,
  encodeProfileMatch,
} from '../../../src/main/store/serializers/profile-match.ts';
import { decodeRemark, encodeRemark } from '../../../src/main/store/serializers/remark.ts';
import {
  decodeRunConfiguration,
  encodeRunConfiguration,
} from '../../../src/main/store/serializers/run-configuration.ts';
import { decodeStepRequest, encodeStepRequest } from '../../../src/main/store/serializers/step-request.ts';
import {
  BUILD_SOURCE,
  FUNCTION_PROFILE,
  MATCH_SUMMARY,
  MEASUREMENT,
  PROFILE_MATCH,
  readExpectedOutput,
  REMARKS,
  RUN_CONFIGURATION,
  STEP_REQUEST,
} from '../../support/serializer-inputs.ts';

const EXPECTED_COLUMNS: Record<string, string> = JSON.parse(readExpectedOutput('workspace-columns.json'));

function testColumn<T>(column: string, value: T, encode: (value: T) => string, decode: (text: string) => T) {
  it(`writes and reads ${column} in the 0.1.0 format`, () => {
    expect(encode(value)).toBe(EXPECTED_COLUMNS[column]);
    expect(decode(EXPECTED_COLUMNS[column])).toEqual(value);
  });
}

testColumn('builds.source', BUILD_SOURCE, encodeBuildSource, decodeBuildSource);
testColumn('function_counts.profile', FUNCTION_PROFILE, encodeFunctionProfile, decodeFunctionProfile);
testColumn('measurements.launch', RUN_CONFIGURATION, encodeRunConfiguration, decodeRunConfiguration);
testColumn('remarks.remark', REMARKS[0], encodeRemark, decodeRemark);
testColumn('runs.fit', PROFILE_MATCH, encodeProfileMatch, decodeProfileMatch);
testColumn('runs.fit_summary', MATCH_SUMMARY, encodeMatchSummary, decodeMatchSummary);
testColumn('steps.request', STEP_REQUEST, encodeStepRequest, decodeStepRequest);

it('reads measurements.result in the 0.1.0 format, and round-trips it', () => {
  expect(decodeMeasurement(EXPECTED_COLUMNS['measurements.result'])).toEqual(MEASUREMENT);
  expect(decodeMeasurement(encodeMeasurement(MEASUREMENT))).toEqual(MEASUREMENT);
});

it('stores an absent build source or profile match as JSON null', () => {
  for (const encode of [encodeBuildSource, encodeProfileMatch, encodeMatchSummary]) expect(encode(null)).toBe('null');
  for (const decode of [decodeBuildSource, decodeProfileMatch, decodeMatchSummary]) expect(decode('null')).toBeNull();
});

it('adds no undefined property to a function profile without a CFG hash', () => {
  const profile: FunctionProfile = { entryCount: 0, isCold: true, isHot: false, sites: { arms: {}, values: {} } };
  expect(decodeFunctionProfile(encodeFunctionProfile(profile))).toStrictEqual(profile);
});
