import { expect, it } from 'vitest';
import { formatRemarksFile } from '../../../src/main/report/remark-files.ts';
import { readExpectedOutput, REMARKS } from '../../support/serializer-inputs.ts';

it.each(['remarks.json', 'remarks.csv', 'remarks.yaml'])('writes %s in the 0.1.0 format', (fileName) => {
  expect(formatRemarksFile(fileName, REMARKS)).toBe(readExpectedOutput(fileName));
});
