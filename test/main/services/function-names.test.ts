import { expect, test } from 'vitest';
import { openModule } from '../../../src/main/formats/registry.ts';
import {
  demangleName,
  resolveFunctionName,
  getShortName,
  shortenSymbols,
} from '../../../src/main/services/function-names.ts';

test.each([
  ['_ZN3geo5Shape4areaEid', 'geo::Shape::area(int, double)', 'geo::Shape::area'],
  ['_ZNKSt6vectorIiSaIiEE4sizeEv', 'std::vector<int, std::allocator<int> >::size() const', 'std::vector::size'],
  ['_ZN1AlsEi', 'A::operator<<(int)', 'A::operator<<'],
  ['_ZN1AclEv', 'A::operator()()', 'A::operator()'],
  ['_Znwm', 'operator new(unsigned long)', 'operator new'],
  ['_ZN12_GLOBAL__N_11fEv', '(anonymous namespace)::f()', '(anonymous namespace)::f'],
  ['_Z1fi.cold.1', 'f(int) (.cold.1)', 'f (.cold.1)'],
  ['_ZN1A1fIiTnNSt9enable_ifILb1EiE4typeELi0EEEvT_', 'A::f<…>(…)', 'A::f'],
  ['_ZN1AC2IiEEPKcT_', 'A::A<…>(…)', 'A::A'],
  [
    '_ZN4rust4main28_$u7b$$u7b$closure$u7d$$u7d$17h26cdea225bfb1242E',
    'rust::main::{{closure}}',
    'rust::main::{{closure}}',
  ],
  ['_RINvNtCs1_4core3mem4swapmEB4_', 'core::mem::swap::<u32>', 'core::mem::swap'],
])('demangles %s', (symbol, fullName, expectedShort) => {
  expect([demangleName(symbol), getShortName(symbol)]).toEqual([fullName, expectedShort]);
});

test.each([
  ['The call first tries @_ZN1B1fEi (90%), then @plain.', 'The call first tries B::f (90%), then @plain.'],
  ['Moved 3 blocks to _Z1fi.cold.1.', 'Moved 3 blocks to f (.cold.1).'],
  ['%5 == @"_ZN4a..b4main17h26cdea225bfb1242E"', '%5 == a::b::main'],
  ['Inlining @_Reset into my_Z1fi', 'Inlining @_Reset into my_Z1fi'],
])('shortens the symbols in "%s"', (text, expectedShort) => {
  expect(shortenSymbols(text)).toBe(expectedShort);
});

test.each(['main', '_Z', '_ZN3geo', '_Reset', 'f(a<b>)', ''])('returns "%s" unchanged', (name) => {
  expect([demangleName(name), getShortName(name)]).toEqual([name, name]);
});

test('times out on a name with exponential expansion, then recovers', () => {
  const substitutions = Array.from({ length: 60 }, (_, i) => `S${i.toString(36).toUpperCase()}_`).map(
    (reference) => `S_I${reference}${reference}E`,
  );
  const symbol = `_Z1f1AIiiE${substitutions.join('')}`;
  expect(demangleName(symbol)).toBe(symbol);
  expect(demangleName('_Z1fi')).toBe('f(int)');
});

test('finds a function by an unambiguous demangled name', () => {
  const text = ['_ZN1A1fEi', '_ZN1A1fEd', '_ZN1A1gEv'].map((name) => `define void @${name}() {\n  ret void\n}\n`);
  const module = openModule({ name: 'a.ll', bytes: Buffer.from(text.join('')) }, {});
  const resolveName = (query: string) => resolveFunctionName(module, query);
  expect(['A::f(double)', 'A::g', 'g', 'h'].map(resolveName)).toEqual(['_ZN1A1fEd', '_ZN1A1gEv', '_ZN1A1gEv', 'h']);
  expect(() => resolveName('A::f')).toThrow(/matches 2 functions[^]*A::f\(int\)/);
});
