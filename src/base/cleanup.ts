/** What must be closed before the command line exits. A program that uses the library closes its own. */
export const leftOpen = new Set<{ close(): Promise<void> }>();
