import { expect, it } from 'vitest';
import { insertModule } from '../../../src/main/store/modules.ts';
import { insertStep } from '../../../src/main/store/steps.ts';
import { selectTranslations, selectTranslationsById, syncTranslations } from '../../../src/main/store/translations.ts';
import { openWorkspace } from '../../support/workspace.ts';

function createModule(store = openWorkspace().store) {
  const module = insertModule(store, { name: 'a', format: 'hhvm', snapshot: null });
  let head: number | null = null;
  const setHead = (step: number) => (head = step);
  /** Adds a step after which `f` has one retranslation chain, with the local IDs in `chain`. */
  const addStep = (...chain: string[]) => {
    const id = setHead(insertStep(store, { module, parent: head, request: null, profileId: null }));
    const members = chain.map((localId, i) => ({ localId, next: chain[i + 1] ?? null, block: localId }));
    const states = members.map((member) => ({ ...member, sourceKey: 'f@0', guards: ['Int'], count: 1 }));
    syncTranslations(store, id, 'f', states);
    return id;
  };
  const formatLinks = (stepId: number) =>
    selectTranslations(store, stepId, 'f').map(({ localId, id, next }) => `${localId}=${id}>${next}`);
  return { store, addStep, setHead, formatLinks };
}

it('preserves IDs across a reordering, and stores the links of each step', () => {
  const { addStep, formatLinks } = createModule();
  const [first, second] = [addStep('a', 'b'), addStep('b', 'a')];
  expect(formatLinks(first)).toEqual(['a=1>2', 'b=2>null']);
  expect(formatLinks(second)).toEqual(['a=1>null', 'b=2>1']);
});

it('records which steps created and retired a translation', () => {
  const { store, addStep, formatLinks } = createModule();
  const [first, second, third] = [addStep('a'), addStep('a', 'b'), addStep('a')];
  expect(selectTranslations(store, second, 'f')).toMatchObject([
    { createdBy: first, guards: ['Int'] },
    { createdBy: second },
  ]);
  expect(selectTranslationsById(store, third, { id: 2, localId: null })).toMatchObject([{ retiredBy: third }]);
  expect(formatLinks(third)).toEqual(['a=1>null']);
});

it('retires a translation and updates its links independently on each branch', () => {
  const { addStep, setHead, formatLinks } = createModule();
  const root = addStep('a', 'b');
  const tips = [['b'], ['a', 'c'], ['c', 'b']].map((chain) => {
    setHead(root);
    return addStep(...chain);
  });
  expect([root, ...tips].map(formatLinks)).toEqual([
    ['a=1>2', 'b=2>null'],
    ['b=2>null'],
    ['a=1>3', 'c=3>null'],
    ['b=2>null', 'c=4>2'],
  ]);
});

it('isolates the translations of different modules', () => {
  const firstModule = createModule();
  const secondModule = createModule(firstModule.store);
  firstModule.addStep('a');
  expect(secondModule.formatLinks(secondModule.addStep('a'))).toEqual(['a=2>null']);
  expect(firstModule.formatLinks(firstModule.addStep('a'))).toEqual(['a=1>null']);
});
