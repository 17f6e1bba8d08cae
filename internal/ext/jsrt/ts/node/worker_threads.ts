// There are no workers. This is what code that only asks where it runs needs to know.

export const isMainThread = true;
export const isInternalThread = false;
export const threadId = 0;
export const parentPort = null;
export const workerData = null;

/** Nothing can be sent to another thread, so nothing needs keeping from it. */
export function markAsUncloneable(): void {}
export function markAsUntransferable(): void {}
