// url.parse and its kin, which Node had before URL. Unlike URL they take a bare path, as a server gets it.

import * as querystring from "../node/querystring.ts";
import { URL } from "./url.ts";

type Text = string | null;

const pattern =
	/^([a-z][a-z\d+.-]*:)?(?:(\/\/)(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::(\d*))?)?([^?#]*)(\?[^#]*)?(#.*)?$/is;
const pathPattern = /^()()()()()([^?#]*)(\?[^#]*)?(#.*)?$/s;
const hasHost = /^(https?|ftp|gopher|file|wss?):$/;

export class Url {
	protocol: Text = null;
	slashes: boolean | null = null;
	auth: Text = null;
	host: Text = null;
	port: Text = null;
	hostname: Text = null;
	hash: Text = null;
	search: Text = null;
	query: Text | object = null;
	pathname: Text = null;
	path: Text = null;
	href = "";
}

export function parse(text: string, parseQuery = false, slashesMeanHost = false): Url {
	const clean = text
		.trim()
		.replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"))
		.replace(
			/[\t\n\r "'<>\\^`{|}]/g,
			(unsafe) => `%${unsafe.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
		);
	const [, scheme, slashes, auth, name = "", port, path, search, hash] =
		(clean.startsWith("/") && !slashesMeanHost ? pathPattern : pattern).exec(clean) ?? [];
	const url = new Url();
	url.protocol = scheme?.toLowerCase() || null;
	if (slashes) {
		url.slashes = true;
		url.auth = auth ? decodeURIComponent(auth) : null;
		url.host = name.toLowerCase() + (port ? `:${port}` : "");
		url.port = port || null;
		url.hostname = name.toLowerCase().replace(/^\[|\]$/g, "");
	}
	url.hash = hash ?? null;
	url.search = search ?? null;
	url.query = parseQuery ? querystring.parse(search?.slice(1) ?? "") : (search?.slice(1) ?? null);
	url.pathname = path || (url.hostname && hasHost.test(url.protocol ?? "") ? "/" : null);
	url.path = (url.pathname ?? "") + (search ?? "") || null;
	url.href = format(url);
	return url;
}

interface Parts {
	auth?: boolean;
	search?: boolean;
	fragment?: boolean;
}

function formatModern(url: URL, { auth = true, search = true, fragment = true }: Parts): string {
	const copy = new URL(url.href);
	if (!auth) copy.username = copy.password = "";
	if (!search) copy.search = "";
	if (!fragment) copy.hash = "";
	return copy.href;
}

export function format(url: string | URL | Partial<Url>, parts: Parts = {}): string {
	if (typeof url === "string") return parse(url).href;
	if (url instanceof URL) return formatModern(url, parts);
	const prefixed = (mark: string, text?: Text) => (text && !text.startsWith(mark) ? mark + text : (text ?? ""));
	const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
	const name = url.hostname?.includes(":") ? `[${url.hostname}]` : url.hostname;
	const host = url.host || (name ? name + (url.port ? `:${url.port}` : "") : "");
	const auth = url.auth && host ? `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@` : "";
	const slashes = url.slashes || (hasHost.test(protocol) && (host || protocol === "file:"));
	const path = (url.pathname ?? "").replace(/[#?]/g, encodeURIComponent);
	const query = url.query && typeof url.query === "object" ? querystring.stringify({ ...url.query }) : "";
	const rest = prefixed("?", url.search || query).replaceAll("#", "%23") + prefixed("#", url.hash);
	return protocol + (slashes ? `//${auth}${host}${prefixed("/", path)}` : auth + host + path) + rest;
}

export function resolve(from: string, to: string): string {
	const placeholder = "resolve://host";
	const { href } = new URL(to, new URL(from, `${placeholder}/`).href);
	if (!href.startsWith(placeholder)) return href.replace(/^resolve:/, "");
	return href.slice(placeholder.length + (from.startsWith("/") || to.startsWith("/") ? 0 : 1));
}
