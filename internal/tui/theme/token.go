package theme

import (
	"maps"
	"slices"
	"strings"
)

// Token names a role that a theme gives a colour.
type Token string

// The tokens of Pi's theme format. Those that end in Bg are backgrounds.
const (
	Accent             Token = "accent"
	Border             Token = "border"
	BorderAccent       Token = "borderAccent"
	BorderMuted        Token = "borderMuted"
	Success            Token = "success"
	Error              Token = "error"
	Warning            Token = "warning"
	Muted              Token = "muted"
	Dim                Token = "dim"
	Text               Token = "text"
	ThinkingText       Token = "thinkingText"
	ScrollbarTrack     Token = "scrollbarTrack"
	ScrollbarThumb     Token = "scrollbarThumb"
	SearchMatchText    Token = "searchMatchText"
	UserMessageText    Token = "userMessageText"
	CustomMessageText  Token = "customMessageText"
	CustomMessageLabel Token = "customMessageLabel"
	ToolTitle          Token = "toolTitle"
	ToolOutput         Token = "toolOutput"

	MdHeading         Token = "mdHeading"
	MdLink            Token = "mdLink"
	MdLinkURL         Token = "mdLinkUrl"
	MdCode            Token = "mdCode"
	MdCodeBlock       Token = "mdCodeBlock"
	MdCodeBlockBorder Token = "mdCodeBlockBorder"
	MdQuote           Token = "mdQuote"
	MdQuoteBorder     Token = "mdQuoteBorder"
	MdHr              Token = "mdHr"
	MdListBullet      Token = "mdListBullet"

	ToolDiffAdded   Token = "toolDiffAdded"
	ToolDiffRemoved Token = "toolDiffRemoved"
	ToolDiffContext Token = "toolDiffContext"

	SyntaxComment     Token = "syntaxComment"
	SyntaxKeyword     Token = "syntaxKeyword"
	SyntaxFunction    Token = "syntaxFunction"
	SyntaxVariable    Token = "syntaxVariable"
	SyntaxString      Token = "syntaxString"
	SyntaxNumber      Token = "syntaxNumber"
	SyntaxType        Token = "syntaxType"
	SyntaxOperator    Token = "syntaxOperator"
	SyntaxPunctuation Token = "syntaxPunctuation"

	ThinkingOff     Token = "thinkingOff"
	ThinkingMinimal Token = "thinkingMinimal"
	ThinkingLow     Token = "thinkingLow"
	ThinkingMedium  Token = "thinkingMedium"
	ThinkingHigh    Token = "thinkingHigh"
	ThinkingXHigh   Token = "thinkingXhigh"
	ThinkingMax     Token = "thinkingMax"
	BashMode        Token = "bashMode"

	SelectedBg      Token = "selectedBg"
	SearchMatchBg   Token = "searchMatchBg"
	UserMessageBg   Token = "userMessageBg"
	CustomMessageBg Token = "customMessageBg"
	ToolPendingBg   Token = "toolPendingBg"
	ToolSuccessBg   Token = "toolSuccessBg"
	ToolErrorBg     Token = "toolErrorBg"
)

// Tokens returns every token, sorted.
func Tokens() []Token { return slices.Sorted(maps.Keys(roles())) }

// IsBackground reports whether the token colours the background.
func (t Token) IsBackground() bool { return strings.HasSuffix(string(t), "Bg") }

// fallback returns the token that stands in for an optional one, or "" if t is required.
func (t Token) fallback() Token {
	switch t {
	case ScrollbarTrack:
		return Muted
	case ScrollbarThumb, SearchMatchText:
		return Text
	case SearchMatchBg:
		return SelectedBg
	case ThinkingMax:
		return ThinkingXHigh
	}
	return ""
}
