package system

import whatwg "github.com/nlnwa/whatwg-url/url"

func urlFuncs() map[string]any {
	return map[string]any{"url.parse": parseURL, "url.set": setURLPart}
}

// urlParts are the properties of a URL object, by their names there.
type urlParts map[string]string

func partsOf(u *whatwg.Url) urlParts {
	return urlParts{
		"href": u.Href(false), "protocol": u.Protocol(), "username": u.Username(), "password": u.Password(),
		"host": u.Host(), "hostname": u.Hostname(), "port": u.Port(),
		"pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}
}

func parseURL(text, base string, hasBase bool) (urlParts, error) {
	parse := whatwg.Parse
	if hasBase {
		parent, err := whatwg.Parse(base)
		if err != nil {
			return nil, err
		}
		parse = parent.Parse
	}
	u, err := parse(text)
	if err != nil {
		return nil, err
	}
	return partsOf(u), nil
}

func setURLPart(href, part, value string) (urlParts, error) {
	u, err := whatwg.Parse(href)
	if err != nil {
		return nil, err
	}
	setters := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword,
		"host": u.SetHost, "hostname": u.SetHostname, "port": u.SetPort,
		"pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}
	setters[part](value)
	return partsOf(u), nil
}
