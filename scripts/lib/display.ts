export const HAS_DISPLAY = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The prefix that runs a command under Xvfb. */
export const XVFB_COMMAND_PREFIX = ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24'];
