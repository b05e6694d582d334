import { defineStore } from 'pinia';
import { computed, ref } from 'vue';

export interface Notice {
  id: number;
  level: 'info' | 'warning' | 'error';
  message: string;
}

const INFO_LIFETIME_MS = 5000;
const MAX_WARNINGS = 3;
const MAX_STATUS_LENGTH = 160;

/** Messages to the user. Warnings and errors remain until they are dismissed. */
export const useNotices = defineStore('notices', () => {
  const notices = ref<Notice[]>([]);
  /** A short message, which the status bar shows without moving any control. */
  const statusNotice = computed(() =>
    notices.value.find(
      ({ level, message }) => level === 'info' && message.length <= MAX_STATUS_LENGTH && !message.includes('\n'),
    ),
  );
  const stackedNotices = computed(() => notices.value.filter((notice) => notice !== statusNotice.value));
  let lastId = 0;

  function showNotice(level: Notice['level'], message: string): void {
    const id = ++lastId;
    const retainedNotices = notices.value.filter((notice) => notice.level !== 'info' && notice.message !== message);
    notices.value = [...retainedNotices, { id, level, message }];
    if (level === 'info') setTimeout(() => dismissNotice(id), INFO_LIFETIME_MS);
  }

  function showWarnings(warnings: readonly string[]): void {
    if (warnings.length === 0) return;
    const overflowLines = warnings.length > MAX_WARNINGS ? [`And ${warnings.length - MAX_WARNINGS} more.`] : [];
    showNotice('warning', [...warnings.slice(0, MAX_WARNINGS), ...overflowLines].join('\n'));
  }

  function dismissNotice(id: number): void {
    notices.value = notices.value.filter((notice) => notice.id !== id);
  }

  return { statusNotice, stackedNotices, showNotice, showWarnings, dismissNotice };
});
