<script setup lang="ts">
import { ChevronDown, Database } from '@lucide/vue';
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuPortal } from 'reka-ui';
import { DropdownMenuRoot, DropdownMenuSeparator, DropdownMenuTrigger } from 'reka-ui';
import { COMMANDS } from '../../../shared/commands.ts';
import { isEnabled, runCommand } from '../../state/commands.ts';
import { useWorkspaces, getWorkspaceName } from './workspaces.ts';

const ACTIONS = ['newWorkspace', 'openWorkspace', 'saveWorkspaceCopy'] as const;

const workspaces = useWorkspaces();
</script>

<template>
  <DropdownMenuRoot v-if="workspaces.current" :modal="false">
    <DropdownMenuTrigger class="button quiet" :title="workspaces.current">
      <Database /><span class="name clip">Workspace: {{ getWorkspaceName(workspaces.current) }}</span
      ><ChevronDown />
    </DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="menu" side="top" align="start" :side-offset="4">
        <DropdownMenuItem
          v-for="path in workspaces.recentPaths"
          :key="path"
          :title="path"
          :disabled="!isEnabled('openWorkspace')"
          @select="workspaces.openWorkspace(path)"
        >
          {{ getWorkspaceName(path) }}<span class="muted clip">{{ path }}</span>
        </DropdownMenuItem>
        <DropdownMenuSeparator v-if="workspaces.recentPaths.length > 0" />
        <DropdownMenuItem v-for="id in ACTIONS" :key="id" :disabled="!isEnabled(id)" @select="runCommand(id)">
          {{ COMMANDS[id].label }}
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style scoped>
.button {
  height: 20px;
}

.name {
  max-width: 240px;
}

.lucide {
  width: 12px;
  height: 12px;
}
</style>
