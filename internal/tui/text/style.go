package text

import (
	"strconv"
	"strings"
)

const (
	// Reset ends every style and any hyperlink.
	Reset = "\x1b[0m" + closeLink

	closeLink = "\x1b]8;;\x1b\\"
)

// style is what the escape sequences read so far have switched on.
type style struct {
	attributes uint16 // bit n is set while SGR n, from 1 to 9, is on
	fg, bg     string // SGR parameters
	link       string // the whole OSC 8 sequence
}

// attributeOff gives the SGR parameter that ends each attribute.
var attributeOff = [...]int{1: 22, 2: 22, 3: 23, 4: 24, 5: 25, 6: 25, 7: 27, 8: 28, 9: 29}

// read applies every escape sequence in s.
func (p *style) read(s string) {
	for i := strings.IndexByte(s, esc); i >= 0; i = strings.IndexByte(s, esc) {
		end := i + escapeLen(s[i:])
		p.apply(s[i:end])
		s = s[end:]
	}
}

// apply takes one unit, and reports whether it was a style or a hyperlink.
func (p *style) apply(unit string) bool {
	switch {
	case strings.HasPrefix(unit, "\x1b[") && strings.HasSuffix(unit, "m"):
		for params, more := unit[2:len(unit)-1], true; more; {
			params, more = p.applyFirst(params)
		}
	case strings.HasPrefix(unit, "\x1b]8;"):
		if p.link = unit; linkTarget(unit) == "" {
			p.link = ""
		}
	default:
		return false
	}
	return true
}

// applyFirst applies the first SGR parameter, with its arguments.
func (p *style) applyFirst(params string) (rest string, more bool) {
	first, rest, more := strings.Cut(params, ";")
	head, sub, _ := strings.Cut(first, ":")
	code, _ := strconv.Atoi(head) // An empty parameter means 0.
	if sub == "" && (code == 38 || code == 48 || code == 58) {
		arguments := 2
		if strings.HasPrefix(rest, "2;") {
			arguments = 4
		}
		for range arguments {
			_, rest, more = strings.Cut(rest, ";")
		}
		first = strings.TrimSuffix(params[:len(params)-len(rest)], ";")
	}
	if code == 4 && sub == "0" {
		code = 24
	}
	p.set(code, first)
	return rest, more
}

func (p *style) set(code int, param string) {
	switch {
	case code == 0:
		*p = style{link: p.link}
	case code > 0 && code < len(attributeOff):
		p.attributes |= 1 << code
	case code == 39:
		p.fg = ""
	case code == 49:
		p.bg = ""
	case code >= 30 && code <= 38, code >= 90 && code <= 97:
		p.fg = param
	case code >= 40 && code <= 48, code >= 100 && code <= 107:
		p.bg = param
	default:
		for attribute, off := range attributeOff {
			if off == code {
				p.attributes &^= 1 << attribute
			}
		}
	}
}

// open returns the sequences that switch the style on.
func (p *style) open() string {
	var params []string
	for attribute := range attributeOff {
		if p.attributes&(1<<attribute) != 0 {
			params = append(params, strconv.Itoa(attribute))
		}
	}
	for _, color := range [...]string{p.fg, p.bg} {
		if color != "" {
			params = append(params, color)
		}
	}
	return sgr(params) + p.link
}

// close returns the sequences that switch the style off. They name each part,
// because a full reset would also end a style that the caller puts around it.
func (p *style) close() string {
	var params []string
	for attribute, off := range attributeOff {
		if p.attributes&(1<<attribute) != 0 {
			params = append(params, strconv.Itoa(off))
		}
	}
	if p.fg != "" {
		params = append(params, "39")
	}
	if p.bg != "" {
		params = append(params, "49")
	}
	if p.link != "" {
		return sgr(params) + closeLink
	}
	return sgr(params)
}

func sgr(params []string) string {
	if len(params) == 0 {
		return ""
	}
	return "\x1b[" + strings.Join(params, ";") + "m"
}

// linkTarget returns the URL of an OSC 8 sequence.
func linkTarget(sequence string) string {
	_, url, _ := strings.Cut(strings.TrimPrefix(sequence, "\x1b]8;"), ";")
	return strings.TrimSuffix(strings.TrimSuffix(url, "\a"), "\x1b\\")
}
