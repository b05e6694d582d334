<script setup lang="ts">
import { FlaskConical, Boxes, FileInput, Flame } from '@lucide/vue';
import { useQuery } from '../../api/use-query.ts';
import { useImporter } from '../import/importer.ts';
import { useProjects } from '../project/projects.ts';
import { useModules } from '../../state/modules.ts';
import { isEnabled, runCommand } from '../../state/commands.ts';
import { useTime } from '../../state/time.ts';
import ModuleEntry from './ModuleEntry.vue';

const modules = useModules();
const opening = useImporter();
const projects = useProjects();
const time = useTime();
const samples = useQuery('listSamples', () => ({}));
</script>

<template>
  <div class="stack scroll">
    <div class="welcome">
      <section class="drop">
        <h2>Open a project, code, a profile or a JIT dump</h2>
        <p class="muted">
          Drop the directory of a Make, CMake, Meson or Cargo project anywhere in this window, to build, train, optimize
          and time it. Or drop source, compile_commands.json, LLVM IR or bitcode with its profiles, a SpiderMonkey
          ion.json, an HHVM region dump, or a time profile such as perf.data.
        </p>
        <div class="actions">
          <button class="button primary" :disabled="!isEnabled('openProject')" @click="runCommand('openProject')">
            <Boxes />Open a project…
          </button>
          <button class="button" :disabled="!isEnabled('open')" @click="runCommand('open')">
            <FileInput />Choose a file…
          </button>
        </div>
      </section>
      <section v-if="modules.items.length + time.profiles.length > 0">
        <h3 class="muted">In this workspace</h3>
        <ul class="entries">
          <ModuleEntry v-for="module in modules.items" :key="module.id" :module="module" />
          <li v-for="{ id, name } in time.profiles" :key="`time ${id}`">
            <button class="time-profile" @click="time.openStandalone(id)">
              <Flame class="muted" /><strong class="clip">{{ name }}</strong
              ><span class="muted">Time profile</span>
            </button>
          </li>
        </ul>
      </section>
      <section>
        <h3 class="muted">Or try a sample</h3>
        <div class="entries">
          <button class="sample" @click="projects.openSample">
            <FlaskConical />
            <span>
              <strong>CMake project</strong>
              <span class="muted"
                >A rasterizer in C with two executables, to build and time. Needs clang, lld and CMake.</span
              >
            </span>
          </button>
          <button
            v-for="sample in samples.data"
            :key="sample.title"
            class="sample"
            @click="opening.openPaths(sample.paths)"
          >
            <FlaskConical />
            <span>
              <strong>{{ sample.title }}</strong>
              <span class="muted">{{ sample.description }}</span>
            </span>
          </button>
        </div>
      </section>
    </div>
  </div>
</template>

<style scoped>
.welcome {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 24px;
  width: 620px;
  margin: auto;
  padding: 32px 0 64px;
}

.drop {
  display: grid;
  justify-items: center;
  gap: 6px;
  padding: 40px 24px;
  border: 1px dashed var(--border-strong);
  border-radius: 10px;
  text-align: center;
}

h2 {
  font-size: 19px;
  font-weight: 600;
}

h3 {
  margin-bottom: 6px;
  font-weight: 600;
}

.actions {
  display: flex;
  gap: 8px;
  margin-top: 12px;
}

.actions .button {
  height: 30px;
  padding: 0 14px;
}

.entries {
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: 8px;
}

.entries > * + * {
  border-top: 1px solid var(--border);
}

.entries > :hover {
  background: var(--surface-raised);
}

.sample,
.time-profile {
  display: flex;
  align-items: center;
  gap: 12px;
  width: 100%;
  padding: 10px 14px;
}

.time-profile {
  white-space: nowrap;
}

.sample > span {
  display: grid;
}

.sample .lucide {
  color: var(--hot);
}
</style>
