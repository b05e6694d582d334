/**
 * Instantiates the members of `std::string` and the streams that libstdc++'s headers declare `extern template`. Locale
 * facets and manipulators such as `std::endl` are omitted, because programs may compare their addresses.
 */
export const EXTERN_TEMPLATES_SOURCE = `
#if __has_include(<bits/c++config.h>)
#include <sstream>
#include <string>

template class std::basic_string<char>;
template class std::basic_ios<char>;
template class std::basic_istream<char>;
template class std::basic_ostream<char>;
template class std::basic_stringbuf<char>;
template std::ostream &std::__ostream_insert(std::ostream &, const char *, std::streamsize);
template std::ostream &std::operator<<(std::ostream &, char);
template std::ostream &std::operator<<(std::ostream &, const char *);
template std::istream &std::operator>>(std::istream &, char &);
#endif
`;

/** Like the library's own build, this has exceptions and the unsized `operator delete`, whatever the project uses. */
export const EXTERN_TEMPLATES_FLAGS = [
  ...['--driver-mode=g++', '-stdlib=libstdc++', '-std=gnu++17', '-O2', '-fPIC', '-gline-tables-only', '-w'],
  ...['-fno-strict-aliasing', '-fno-sized-deallocation', '-Xclang', '-mno-constructor-aliases'],
];
