/** What a compiler option affects. `general` options apply to every stage, such as `-O2`, `-fPIC` and `--target`. */
export type OptionRole =
  | 'mode'
  | 'output'
  | 'dependency'
  | 'side-output'
  | 'language'
  | 'preprocessor'
  | 'library'
  | 'linker'
  | 'profile'
  | 'lto'
  | 'general';

const OPTIONS_WITH_SEPARATE_VALUE = new Set(
  `-o -x -D -U -I -L -l -B -F -T -e -u -z -MF -MT -MQ -MJ -include -include-pch -imacros -isystem -iquote -idirafter
   -iprefix -iwithprefix -iwithprefixbefore -isysroot -ivfsoverlay -Xclang -Xlinker -Xassembler -Xpreprocessor -mllvm
   -target -arch -framework -rpath -install_name --sysroot --param --config --serialize-diagnostics -aux-info
   -dumpbase -dumpdir`.split(/\s+/),
);

/** The first matching entry takes precedence. */
const ROLE_PATTERNS: readonly [OptionRole, RegExp][] = [
  ['mode', /^(-[cSE]|-MM?|-###|-fsyntax-only|-emit-llvm|--version|--help.*|--?print-.*|-dump(version|machine|specs))$/],
  ['output', /^-o(?!bjc)/],
  ['dependency', /^(-MM?D|-M[PGV]|-M[FTQJ].*|-Wp,-MM?D,.*)$/],
  [
    'side-output',
    /^(--?save-temps.*|--serialize-diagnostics|-ftime-trace.*|-fstack-usage|-fsave-optimization-record.*)$/,
  ],
  ['language', /^-x/],
  ['preprocessor', /^(-[DUI].*|-i(nclude|macros|system|quote|dirafter|prefix|withprefix).*|-Wp,.*|-Xpreprocessor)$/],
  ['library', /^-l/],
  ['linker', /^(-L.*|-Wl,.*|-Xlinker|-T.*|-[eusrz]|-shared|-static.*|-(no-)?pie|-rdynamic|-fuse-ld=.*|--ld-path=.*)$/],
  ['linker', /^-(nostdlib.*|nodefaultlibs|nostartfiles|rpath|framework)$/],
  ['profile', /^-f(cs-)?profile-(instr-|sample-)?(generate|use)(=.*)?$/],
  ['profile', /^(-fauto-profile.*|-fprofile-arcs|-ftest-coverage|-fcoverage-mapping|--?coverage)$/],
  ['lto', /^-f(no-)?(lto(=.*)?|fat-lto-objects)$/],
];

export function hasSeparateValue(option: string): boolean {
  return OPTIONS_WITH_SEPARATE_VALUE.has(option);
}

export function getOptionRole(option: string): OptionRole {
  return ROLE_PATTERNS.find(([, pattern]) => pattern.test(option))?.[0] ?? 'general';
}
