/**
 * Lets code from before classes inherit from one, as in `Readable.call(this, options)`.
 * The class must keep its state in ordinary properties, which `initialize` sets.
 */
export function callable<C extends new (...args: never[]) => object>(
	type: C,
	initialize: (self: InstanceType<C>, ...args: never[]) => void = () => undefined,
): C {
	const wrapped = new Proxy(type, {
		apply: (_, self, args: never[]) =>
			self instanceof type ? initialize(self as InstanceType<C>, ...args) : new type(...args),
	});
	type.prototype.constructor = wrapped;
	return wrapped;
}
