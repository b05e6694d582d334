/** What generic code may do with the modules of a format. */
export interface FormatCapabilities {
  /** A module can be compiled, and therefore recorded, measured and annotated with LLVM profiles. */
  canBuild: boolean;
  /** A module can be optimized and exported. */
  canEdit: boolean;
  /** A function has a snapshot for each pass of the compiler that wrote the dump. */
  hasSnapshots: boolean;
  /** Profiles are sidecar files that the format's own reader parses. */
  hasSidecarProfiles: boolean;
  /** A module may consist of several files that are each valid input. */
  canSpanFiles: boolean;
  /** Chain members are translations with their own guards, rather than branch targets. */
  hasGuardedTranslations: boolean;
  hasSourceLocations: boolean;
  hasCallTargets: boolean;
  /** Functions can have chains of translations. */
  hasChains: boolean;
  /** Pruning marks the values that a bailout may still read. */
  hasImplicitUses: boolean;
}
