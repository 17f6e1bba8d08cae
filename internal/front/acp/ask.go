package acp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/command"
)

const (
	// maxButtons is how many choices can be the options of a permission request, which editors draw as buttons.
	maxButtons = 12
	// answerField is the one field of Tau's forms.
	answerField = "answer"
)

// ask puts a question in the best way that the editor has. Every editor has permission
// requests. A gate's question is always one, and other choices are where there are no forms.
func (t *thread) ask(ctx context.Context, q question) (answer string, ok bool) {
	ctx, end := t.questions.begin(ctx)
	defer end()
	select {
	case <-t.announced:
	case <-t.life.Done():
		return "", false
	case <-ctx.Done():
		return "", false
	}
	var err error
	call := t.calls.find(q.call)
	switch {
	case call != nil && len(q.choices) > 0:
		answer, ok, err = t.askAtGate(ctx, q, call)
	case t.server.hasForms():
		answer, ok, err = t.askInForm(ctx, q, call)
	case len(q.choices) > 0 && len(q.choices) <= maxButtons:
		answer, ok, err = t.askWithButtons(ctx, q)
	case len(q.choices) > 0:
		err = fmt.Errorf("this editor offers no way to choose among %d answers", len(q.choices))
	default:
		err = errors.New("this editor offers no way to type an answer")
	}
	if err != nil && ctx.Err() == nil {
		t.say("warning", fmt.Sprintf("The question %q went unanswered: %v.", q.title, refusal(ctx, err)))
	}
	return answer, ok && err == nil
}

func (s *server) hasForms() bool {
	offered := s.client.Load().Elicitation
	return offered != nil && offered.Form != nil
}

func (q question) wording() string { return strings.TrimSpace(q.title + "\n\n" + q.text) }

func (t *thread) askAtGate(ctx context.Context, q question, call *sdk.SessionUpdateToolCall) (answer string, ok bool, err error) {
	about := sdk.ToolCallUpdate{
		ToolCallId: call.ToolCallId, Title: sdk.PatchSet(call.Title), Kind: sdk.PatchSet(call.Kind), Status: sdk.PatchSet(sdk.ToolCallStatusPending),
		Content: sdk.PatchSet(slices.Concat(shown(ai.TextContents(q.wording())), call.Content)),
	}
	if call.RawInput != nil {
		about.RawInput = sdk.PatchSet(call.RawInput)
	}
	// The call stays in progress until it has its result, which for a refusal follows at once.
	defer t.send(sdk.UpdateToolCall(call.ToolCallId, sdk.WithUpdateStatus(sdk.ToolCallStatusInProgress), sdk.WithUpdateContent(call.Content)))
	return t.requestPermission(ctx, q.choices, about)
}

// askWithButtons makes up a call for the question, since a permission request has to be about one.
func (t *thread) askWithButtons(ctx context.Context, q question) (answer string, ok bool, err error) {
	firstLine, _, _ := strings.Cut(q.title, "\n")
	id, heading, content := t.calls.unique("question"), title(firstLine), shown(ai.TextContents(q.wording()))
	t.send(sdk.StartToolCall(id, heading, sdk.WithStartKind(sdk.ToolKindOther), sdk.WithStartStatus(sdk.ToolCallStatusPending), sdk.WithStartContent(content)))
	answer, ok, err = t.requestPermission(ctx, q.choices, sdk.ToolCallUpdate{
		ToolCallId: id, Title: sdk.PatchSet(heading), Kind: sdk.PatchSet(sdk.ToolKindOther), Content: sdk.PatchSet(content),
	})
	status := sdk.ToolCallStatusFailed
	if ok {
		status = sdk.ToolCallStatusCompleted
	}
	t.send(sdk.UpdateToolCall(id, sdk.WithUpdateStatus(status)))
	return answer, ok, err
}

func (t *thread) requestPermission(ctx context.Context, choices []command.Choice, about sdk.ToolCallUpdate) (answer string, ok bool, err error) {
	var options []sdk.PermissionOption
	for i, choice := range choices {
		options = append(options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(strconv.Itoa(i)), Name: label(choice), Kind: kindOf(choice)})
	}
	if !slices.ContainsFunc(options, func(o sdk.PermissionOption) bool { return o.Kind == sdk.PermissionOptionKindRejectOnce }) {
		options = append(options, sdk.PermissionOption{OptionId: "dismiss", Name: "Dismiss", Kind: sdk.PermissionOptionKindRejectOnce})
	}
	response, err := t.server.conn.RequestPermission(ctx, sdk.RequestPermissionRequest{SessionId: t.id, ToolCall: about, Options: options})
	if selected := response.Outcome.Selected; err == nil && selected != nil {
		if i := slices.IndexFunc(options[:len(choices)], func(o sdk.PermissionOption) bool { return o.OptionId == selected.OptionId }); i >= 0 {
			return choices[i].Value, true, nil
		}
	}
	return "", false, err
}

func label(choice command.Choice) string {
	if choice.Note == "" {
		return choice.Label
	}
	return choice.Label + " (" + choice.Note + ")"
}

// kindOf judges an answer by its words, which are all that an extension gives. Programs
// refuse by picking the first option that rejects, so only a plain no counts as one.
func kindOf(choice command.Choice) sdk.PermissionOptionKind {
	words := strings.ToLower(strings.TrimSpace(choice.Label))
	refuses := regexp.MustCompile(`^(no|deny|block|reject|refuse|cancel|not now|keep planning|leave it off|(do not|don't) (allow|run|trust))( always| once)?([,.]|$)`).MatchString(words)
	lasts := regexp.MustCompile(`\b(always|remember|for good|all of)\b`).MatchString(words + " " + choice.Note)
	switch {
	case refuses && lasts:
		return sdk.PermissionOptionKindRejectAlways
	case refuses:
		return sdk.PermissionOptionKindRejectOnce
	case lasts:
		return sdk.PermissionOptionKindAllowAlways
	}
	return sdk.PermissionOptionKindAllowOnce
}

func (t *thread) askInForm(ctx context.Context, q question, call *sdk.SessionUpdateToolCall) (answer string, ok bool, err error) {
	field := &sdk.ElicitationPropertySchemaString{Title: new("Answer")}
	for _, choice := range q.choices {
		field.OneOf = append(field.OneOf, sdk.EnumOption{Const: choice.Value, Title: label(choice)})
	}
	if q.prefill != "" && len(q.choices) == 0 {
		field.Default = &q.prefill
	}
	scope := &sdk.ElicitationSessionScope{SessionId: t.id}
	if call != nil {
		scope.ToolCallId = &call.ToolCallId
	}
	response, err := t.server.conn.CreateElicitation(ctx, sdk.CreateElicitationRequest{Form: &sdk.CreateElicitationForm{
		Message: q.wording(), Session: scope,
		RequestedSchema: sdk.ElicitationSchema{
			Type: sdk.ElicitationSchemaTypeObject, Required: []string{answerField},
			Properties: map[string]sdk.ElicitationPropertySchema{answerField: {String: field}},
		},
	}})
	if err != nil || response.Accept == nil {
		return "", false, err
	}
	given := response.Accept.Content[answerField].String
	if given == nil || len(q.choices) > 0 && !slices.ContainsFunc(q.choices, func(c command.Choice) bool { return c.Value == string(*given) }) {
		return "", false, errors.New("the editor's answer is none that the question allows")
	}
	return string(*given), true, nil
}
