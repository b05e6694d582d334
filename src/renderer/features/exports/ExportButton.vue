<script setup lang="ts">
import { ChevronDown, Download } from '@lucide/vue';
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuPortal } from 'reka-ui';
import { DropdownMenuRoot, DropdownMenuTrigger } from 'reka-ui';
import { COMMANDS, type CommandId } from '../../../shared/commands.ts';
import CommandButton from '../commands/CommandButton.vue';
import { isEnabled, runCommand } from '../../state/commands.ts';
import { useExports } from './exports.ts';
import LinkCommandDialog from './LinkCommandDialog.vue';

const EXPORT_COMMANDS: CommandId[] = ['export', 'exportBitcode', 'exportObject', 'saveRecipe'];

const store = useExports();
</script>

<template>
  <div class="split">
    <CommandButton command="export" :icon="Download">Export</CommandButton>
    <DropdownMenuRoot :modal="false">
      <DropdownMenuTrigger class="button quiet" aria-label="More exports"><ChevronDown /></DropdownMenuTrigger>
      <DropdownMenuPortal>
        <DropdownMenuContent class="menu" align="end" :side-offset="4">
          <DropdownMenuItem v-for="id in EXPORT_COMMANDS" :key="id" :disabled="!isEnabled(id)" @select="runCommand(id)">
            {{ COMMANDS[id].label }}
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenuPortal>
    </DropdownMenuRoot>
    <Teleport to="body">
      <LinkCommandDialog
        v-if="store.exportedObject"
        v-bind="store.exportedObject"
        @close="store.exportedObject = null"
      />
    </Teleport>
  </div>
</template>

<style scoped>
.split {
  display: flex;
  flex: none;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
}

.split > .button {
  height: 22px;
}

.split > .button + .button {
  padding: 0 2px;
  border-left-color: var(--border-strong);
  border-start-start-radius: 0;
  border-end-start-radius: 0;
}
</style>
