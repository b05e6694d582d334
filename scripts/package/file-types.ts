export interface FileType {
  name: string;
  mime: string;
  /** The MIME type of which `mime` is a subclass. */
  parent: string;
  patterns: string[];
}

/** The file types associated with the app. */
export const FILE_TYPES: readonly FileType[] = [
  { name: 'LLVM IR', mime: 'text/x-llvm', parent: 'text/plain', patterns: ['*.ll'] },
  {
    name: 'SpiderMonkey Ion dump',
    mime: 'application/x-spidermonkey-ion',
    parent: 'application/octet-stream',
    patterns: ['ion.json', 'ion.json.gz', '*.ion.json', '*.ion.json.gz'],
  },
  {
    name: 'HHVM dump',
    mime: 'application/x-hhvm-dump',
    parent: 'application/octet-stream',
    patterns: ['tc_data.txt', 'tc_data.txt.gz', '*.hhvm.txt'],
  },
  {
    name: 'Hotbench workspace',
    mime: 'application/x-hotbench-workspace',
    parent: 'application/vnd.sqlite3',
    patterns: ['*.hotbench'],
  },
];
