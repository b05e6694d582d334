/** LLVM's counterparts of Hotbench's passes. */
export const LLVM_CHR = 'require<profile-summary>,function(chr)';
export const LLVM_LIST = `pgo-icall-prom,${LLVM_CHR},partial-inliner,hotcoldsplit,function(instsimplify,simplifycfg)`;
