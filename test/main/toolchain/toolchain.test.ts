import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findLlvm } from '../../../src/main/toolchain/discovery.ts';
import { runTool } from '../../../src/main/platform/process.ts';
import { withToolchain } from '../../../src/main/toolchain/toolchain.ts';
import { inspectToolchain } from '../../../src/main/services/llvm/doctor.ts';
import { createTestDirectory } from '../../support/temporary.ts';

function createFakeLlvm(versions: Record<string, string>, directory = createTestDirectory()) {
  mkdirSync(directory, { recursive: true });
  for (const [name, version] of Object.entries(versions)) {
    writeFileSync(join(directory, name), `#!/bin/sh\necho "LLVM version ${version}"\n`, { mode: 0o755 });
  }
  return directory;
}

describe('LLVM discovery', () => {
  it('selects the oldest version that can read the file, and never an unsupported one', async () => {
    const llvmDirectory = createFakeLlvm({
      opt: '14.0.6',
      'opt-19': '19.1.7',
      'opt-21': '21.1.0',
      'opt-23': '23.0.0git',
    });
    await withToolchain({ llvmDirectory }, async (toolchain) => {
      const selectedPaths = [undefined, 19, 20].map((major) => toolchain.findTool('opt', major));
      expect(selectedPaths).toEqual(['opt-21', 'opt-19', 'opt-21'].map((name) => join(llvmDirectory, name)));
      expect(() => toolchain.findTool('opt', 22)).toThrow(/LLVM 22, but found 23.0.0git, 21.1.0, 19.1.7, 14.0.6/);
    });
  });

  it("finds rustup's tools", async () => {
    const rustupHome = createTestDirectory();
    const binDirectory = createFakeLlvm(
      { opt: '20.1.1-rust', 'llvm-profdata': '' },
      join(rustupHome, 'toolchains/stable/lib/rustlib/host/bin'),
    );
    vi.stubEnv('RUSTUP_HOME', rustupHome);
    onTestFinished(() => void vi.unstubAllEnvs());
    const installation = (await findLlvm({})).find(({ version }) => version === '20.1.1-rust');
    expect(installation?.tools).toMatchObject({
      'llvm-profdata': join(binDirectory, 'llvm-profdata'),
      clang: undefined,
    });
  });

  it('reports the missing tools with installation hints', async () => {
    const unsupportedReport = await inspectToolchain({ llvmDirectory: createFakeLlvm({ opt: '14.0.6' }) });
    expect(unsupportedReport.hints.join()).toMatch(/No LLVM 19 to 22 was found.*Install LLVM 22/);
    const partialReport = await inspectToolchain({
      llvmDirectory: createFakeLlvm({ 'opt-22': '22.1.0', 'clang-22': '' }),
    });
    expect(partialReport.hints.join()).toMatch(/lacks llvm-profdata.*the profile runtime/);
  });
});

describe('tool execution', () => {
  const failure = { cause: 'it failed', hint: 'Try again.' };

  it('passes arguments without shell expansion', async () => {
    const { stdout } = await runTool('printf', ['%s', '$(id); "a b" *'], failure);
    expect(stdout.toString()).toBe('$(id); "a b" *');
  });

  it('includes the stderr of a failed tool in the error', async () => {
    const script = 'console.error("tool error"); process.exit(3)';
    await expect(runTool(process.execPath, ['-e', script], failure)).rejects.toThrow(/it failed[^]*tool error/);
  });

  it('removes the temporary directory after a failure', async () => {
    let file = '';
    const task = withToolchain({ llvmDirectory: createTestDirectory() }, async (toolchain) => {
      file = toolchain.writeTempFile('a', Buffer.from('a'));
      toolchain.findTool('clang');
    });
    await expect(task).rejects.toThrow(/requires clang.*found none/);
    expect([file === '', existsSync(file)]).toEqual([false, false]);
  });
});
