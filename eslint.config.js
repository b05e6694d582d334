import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

/** dependency-cruiser checks the imports between layers. These rules find what imports do not show. */
const FORMAT_NAME = '/^(llvm|llvm-partial|ion|hhvm)$/';
const FORMAT_TESTS = [
  `BinaryExpression[operator=/^[!=]==$/] > Literal[value=${FORMAT_NAME}]`,
  `SwitchCase > Literal[value=${FORMAT_NAME}]`,
  "BinaryExpression[operator='instanceof'][right.name=/Module$/]",
].map((selector) => ({ selector, message: 'Test a capability of the module or format, not which format it is.' }));
const IR_PATTERN = {
  selector: String.raw`Literal[regex.pattern=/\^(define|declare|attributes|source_filename|target )|!(prof|dbg|DI|llvm|\\d)|@llvm/]`,
  message: 'Only formats/ may parse IR text.',
};

export default ts.config(
  { ignores: ['out', 'dist', '.cache', 'test-results', 'test/fixtures', 'resources'] },
  js.configs.recommended,
  ts.configs.strict,
  vue.configs['flat/essential'],
  { languageOptions: { globals: globals.node } },
  { files: ['src/renderer/**', 'test/e2e/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**', 'bench/**/*.ts', 'scripts/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['src/**'],
    ignores: ['src/main/formats/**', 'src/renderer/features/code/ir-syntax.ts'],
    rules: { 'no-restricted-syntax': ['error', ...FORMAT_TESTS, IR_PATTERN] },
  },
  { files: ['src/**/*.vue'], rules: { 'vue/no-restricted-syntax': ['error', ...FORMAT_TESTS] } },
);
