/** A Debian source package. Its commands are for `sh`; `run` reads `$INPUTS` and `$WORKLOADS`. */
export interface BenchmarkProject {
  name: string;
  package: string;
  build: string;
  run: string;
  /** The file that holds the hot code. */
  binary: string;
  check?: string;
}

export const PROJECTS: readonly BenchmarkProject[] = [
  {
    name: 'lua',
    package: 'lua5.4',
    binary: 'src/lua',
    build: 'make -C src -s -j2 linux',
    run: 'src/lua $WORKLOADS/mix.lua $INPUTS/access.log',
  },
  {
    name: 'bzip2',
    package: 'bzip2',
    binary: 'bzip2',
    build: 'make -s -j2 bzip2',
    run: './bzip2 -c < $INPUTS/source.txt > out.bz2 && ./bzip2 -dc out.bz2 | cksum',
    check: 'make -s test',
  },
  {
    name: 'zstd',
    package: 'libzstd',
    binary: 'programs/zstd',
    build: 'make -C programs -s -j2 zstd HAVE_ZLIB=0 HAVE_LZMA=0 HAVE_LZ4=0 ZSTD_LEGACY_SUPPORT=0',
    run: 'for level in 1 3 6 9 13; do programs/zstd -qf --single-thread --no-asyncio -$level $INPUTS/source.txt -o out.zst && programs/zstd -qdc --no-asyncio out.zst | cksum; done',
  },
  {
    name: 'jq',
    package: 'jq',
    binary: 'jq',
    build:
      'autoreconf -fi && ./configure -q --disable-maintainer-mode --disable-docs --without-oniguruma --disable-shared && make -s -j2',
    run: './jq -c \'map(select(.status == 200)) | group_by(.user) | map({user: .[0].user, total: (map(.price) | add), tags: (map(.tags[]) | unique | length), words: (map(.note | split(" ") | length) | max)})\' $INPUTS/records.json | cksum',
    check: './jq -L tests/modules --run-tests tests/jq.test',
  },
  {
    name: 'pcre2',
    package: 'pcre2',
    binary: 'out/libpcre2-8.so',
    build:
      'cmake -S . -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DBUILD_STATIC_LIBS=OFF && ninja -C out',
    run: "for pattern in '(\\w+)er \\1' '\\b[a-m]\\w*an\\b.*\\bz\\w+$' '^(\\d+\\.){3}2\\d\\d \\w+ (404|500)' '(?i)(KA|ZO|MI)+[^ ]*? t'; do out/pcre2grep -c \"$pattern\" $INPUTS/access.log; done",
    check: 'ctest --test-dir out -R pcre2_grep_test',
  },
  {
    name: 'libxml2',
    package: 'libxml2',
    binary: 'xmllint',
    build: './configure -q --without-python --without-lzma --without-zlib --disable-shared && make -s -j2 xmllint',
    run: './xmllint --nonet --xpath \'//record[@status > 300 and contains(note, "an")]/tag/@name\' $INPUTS/records.xml | cksum',
  },
  {
    name: 'astyle',
    package: 'astyle',
    binary: 'out/astyle',
    build: 'cmake -S . -B out -DCMAKE_BUILD_TYPE=Release && make -C out -s -j2',
    run: 'for style in allman google; do out/astyle --options=none --style=$style --pad-oper < $INPUTS/source.cpp | cksum; done',
  },
  {
    name: 'cadical',
    package: 'cadical',
    binary: 'build/cadical',
    build: './configure && make -C build -s -j2 cadical',
    run: 'for file in $INPUTS/random*.cnf; do build/cadical -q -n $file; done; true',
  },
];

/** Never used to tune a pass or the search. */
export const HELD_OUT_PROJECTS: readonly BenchmarkProject[] = [
  {
    name: 'gawk',
    package: 'gawk',
    binary: 'gawk',
    build: './configure -q --disable-nls --disable-extensions && make -s -j2 -C support && make -s -j2 gawk',
    run: `./gawk '{ bytes[$2] += $4; for (i = 6; i <= NF; i++) words[$i]++; n += gsub(/an/, "x"); printf "%s %.1f %d\\n", toupper($2), $5 * 1.2, length($0) } END { print length(bytes), length(words), n }' $INPUTS/access.log | cksum`,
  },
  {
    name: 'xz',
    package: 'xz-utils',
    binary: 'src/xz/xz',
    build:
      './configure -q --disable-nls --disable-doc --disable-shared --disable-xzdec --disable-lzmadec --disable-lzmainfo && make -s -j2',
    run: 'head -c 2500000 $INPUTS/source.txt | src/xz/xz -T1 -c > out.xz && src/xz/xz -dc out.xz | cksum',
  },
  {
    name: 'cmark',
    package: 'cmark',
    binary: 'out/src/cmark',
    build: 'cmake -S . -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMARK_SHARED=OFF -DCMARK_TESTS=OFF && ninja -C out',
    run: 'out/src/cmark --smart $INPUTS/records.md | cksum',
  },
  {
    name: 'yaml-cpp',
    package: 'yaml-cpp',
    binary: 'out/util/parse',
    build:
      'cmake -S . -B out -G Ninja -DCMAKE_BUILD_TYPE=Release -DYAML_CPP_BUILD_TESTS=OFF && ninja -C out util/parse',
    run: 'out/util/parse $INPUTS/records.yaml | cksum',
  },
];

/** The environment variable PROJECTS selects projects by name. */
export function selectProjects(projects: readonly BenchmarkProject[]): BenchmarkProject[] {
  return projects.filter(({ name }) => process.env.PROJECTS?.split(',').includes(name) ?? true);
}
