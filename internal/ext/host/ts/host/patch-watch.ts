// All that the host needs of ./patches.ts, which is loaded only with a class that it watches.

/** The extensions that may have patched a class. */
export interface Suspects {
	readonly mode: string;
	/** Says that something else is drawn here now. */
	changed(): void;
	warn(message: string): void;
}

export const patchWatch: { check?(suspects: Suspects, path: string): void; draws: boolean } = { draws: false };
