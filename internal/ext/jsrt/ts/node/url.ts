import { codedError } from "../engine/errors.ts";
import { URL, URLSearchParams } from "../web/url.ts";
import path from "./path.ts";

export { format, parse, resolve, Url } from "../web/legacy_url.ts";
export { URL, URLSearchParams };

const onWindows = path.sep === "\\";

export function fileURLToPath(location: string | { href: string }): string {
	const { protocol, hostname, pathname } = new URL(typeof location === "string" ? location : location.href);
	if (protocol !== "file:") throw codedError(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
	if (/%2f/i.test(pathname) || (onWindows && /%5c/i.test(pathname))) {
		throw codedError(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded separators");
	}
	const decoded = decodeURIComponent(pathname);
	if (onWindows) return (hostname ? `//${hostname}${decoded}` : decoded.slice(1)).replaceAll("/", "\\");
	if (hostname) throw codedError(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty');
	return decoded;
}

export function pathToFileURL(file: string): URL {
	const resolved = path.resolve(file).replaceAll(path.sep, "/");
	const slash = /[\\/]$/.test(file) && !resolved.endsWith("/") ? "/" : "";
	const escaped = resolved.replace(/[%\\?#\n\r\t ]/g, encodeURIComponent) + slash;
	return new URL(`file:${escaped.startsWith("//") ? "" : escaped.startsWith("/") ? "//" : "///"}${escaped}`);
}

export function domainToASCII(domain: string): string {
	return URL.parse(`http://${domain}`)?.hostname ?? "";
}

export function urlToHttpOptions(url: URL) {
	const { protocol, hash, search, pathname, href, port, username, password } = url;
	return {
		...{ protocol, hostname: url.hostname.replace(/^\[|\]$/g, ""), hash, search, pathname, href },
		path: pathname + search,
		...(port !== "" && { port: Number(port) }),
		...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
	};
}
