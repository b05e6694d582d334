/** Maps each remark code of a format to its meaning. Codes are public: they appear in remark files and workspaces. */
export type RemarkCodeTable = Readonly<Record<string, string>>;

/** The codes that the pass manager emits. Every format's table includes them. */
export const PASS_MANAGER_REMARK_CODES = {
  'no-profile': 'The module or function has no profile',
  unreadable: 'The function cannot be parsed',
} as const;

/** Each format adds a property, by declaration merging, whose name is the format and whose type is its codes. */
export interface RemarkCodesByFormat {
  core: keyof typeof PASS_MANAGER_REMARK_CODES;
}

export type RemarkCode = RemarkCodesByFormat[keyof RemarkCodesByFormat];
