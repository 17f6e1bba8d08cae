package acp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// planMode is the name of the bundled extension, and the key of the status that it shows while it plans.
const planMode = "plan-mode"

// The ids of the modes.
const (
	modeDefault = "default"
	modePlan    = "plan"
)

func (t *thread) modes() *sdk.SessionModeState {
	state := &sdk.SessionModeState{CurrentModeId: modeDefault, AvailableModes: []sdk.SessionMode{
		{Id: modeDefault, Name: "Default", Description: new("The model has all its tools.")},
		{Id: modePlan, Name: "Plan", Description: new("The model only reads, until you accept its plan.")},
	}}
	if t.planning.Load() {
		state.CurrentModeId = modePlan
	}
	return state
}

// configOptions has the mode too, since an editor that shows these options ignores the modes.
func (t *thread) configOptions() []sdk.SessionConfigOption {
	var modes, models, levels sdk.SessionConfigSelectOptionsUngrouped
	state := t.modes()
	for _, mode := range state.AvailableModes {
		modes = append(modes, sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(mode.Id), Name: mode.Name, Description: mode.Description})
	}
	options := []sdk.SessionConfigOption{selector("mode", "Mode", sdk.SessionConfigOptionCategoryMode, string(state.CurrentModeId), modes)}
	current := t.session.Model()
	if current == nil {
		return options
	}
	available := t.session.Models()
	if !slices.ContainsFunc(available, func(m *ai.Model) bool { return m.Ref() == current.Ref() }) {
		available = append([]*ai.Model{current}, available...)
	}
	for _, model := range available {
		models = append(models, sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(model.Ref()), Name: model.Ref()})
	}
	for _, level := range current.ThinkingLevels() {
		levels = append(levels, sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(level), Name: string(level)})
	}
	return append(options,
		selector("model", "Model", sdk.SessionConfigOptionCategoryModel, current.Ref(), models),
		selector("thinking", "Thinking", sdk.SessionConfigOptionCategoryThoughtLevel, string(t.session.Thinking()), levels))
}

func selector(id sdk.SessionConfigId, name string, category sdk.SessionConfigOptionCategory, current string, values sdk.SessionConfigSelectOptionsUngrouped) sdk.SessionConfigOption {
	return sdk.SessionConfigOption{Select: &sdk.SessionConfigOptionSelect{
		Id: id, Name: name, Category: &category,
		CurrentValue: sdk.SessionConfigValueId(current), Options: sdk.SessionConfigSelectOptions{Ungrouped: &values},
	}}
}

func (t *thread) configUpdate() sdk.SessionUpdate {
	return sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: t.configOptions()}}
}

// SetSessionConfigOption returns every option, since one can change the values of another.
func (s *server) SetSessionConfigOption(ctx context.Context, r sdk.SetSessionConfigOptionRequest) (response sdk.SetSessionConfigOptionResponse, _ error) {
	if r.ValueId == nil {
		return response, invalid("Tau has no option that is on or off")
	}
	t, err := s.thread(r.ValueId.SessionId)
	if err != nil {
		return response, err
	}
	err = t.configure(ctx, r.ValueId.ConfigId, r.ValueId.Value)
	response.ConfigOptions = t.configOptions()
	return response, failure(err)
}

// SetSessionMode sets the option "mode".
func (s *server) SetSessionMode(ctx context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	t, err := s.thread(r.SessionId)
	if err == nil {
		err = t.configure(ctx, "mode", sdk.SessionConfigValueId(r.ModeId))
	}
	return sdk.SetSessionModeResponse{}, failure(err)
}

// configure sets an option. Those besides the mode have the names of the commands that set them.
func (t *thread) configure(ctx context.Context, id sdk.SessionConfigId, value sdk.SessionConfigValueId) error {
	if err := t.awaitStart(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(t.configOptions(), func(option sdk.SessionConfigOption) bool {
		return option.Select.Id == id && slices.ContainsFunc(*option.Select.Options.Ungrouped, func(o sdk.SessionConfigSelectOption) bool { return o.Value == value })
	}) {
		return invalid(fmt.Sprintf("there is no option %q with the value %q", id, value))
	}
	if id == "mode" {
		return t.setPlanning(ctx, value == modePlan)
	}
	c, _ := command.Find(string(id))
	_, err := c.Run(command.Env{Session: t.session}, ctx, string(value))
	return err
}

// setPlanning uses plan mode's command. That extension loads when it is first
// wanted, so a session that never plans starts no process for it.
func (t *thread) setPlanning(ctx context.Context, on bool) error {
	t.switching.Lock()
	defer t.switching.Unlock()
	if space := t.session.Workspace(); on && !space.BuiltinEnabled(planMode) {
		if !t.session.Idle() {
			return fmt.Errorf("plan mode cannot be loaded now: %w", harness.ErrBusy)
		}
		space.TurnOn(planMode)
		if err := t.session.Reload(ctx); err != nil {
			return err
		}
	}
	for _, c := range t.session.Commands() {
		if c.Source.Path == "builtin:"+planMode && t.planning.Load() != on {
			if _, err := t.session.Submit(ctx, harness.Input{Text: "/" + c.Name}); err != nil {
				return err
			}
			break
		}
	}
	if t.planning.Load() != on {
		return errors.New("the extension plan-mode did not change the mode; /reload says why")
	}
	return nil
}

// restorePlanning loads plan mode for a session that was left while it planned.
// The model would otherwise get back the tools that change files.
func (t *thread) restorePlanning() {
	var state struct {
		Resume []string `json:"resume"`
	}
	for _, entry := range slices.Backward(t.session.Store().Branch()) {
		if entry.Type() != session.TypeCustom {
			continue
		}
		data, _ := entry.Data() // An entry that cannot be read is none of plan mode's.
		if custom, ok := data.(*session.Custom); ok && custom.CustomType == "tau."+planMode {
			_ = jsonx.Unmarshal(custom.Data, &state) // Nor can plan mode read it then.
			break
		}
	}
	if space := t.session.Workspace(); state.Resume != nil {
		space.TurnOn(planMode)
		space.LoadResources()
	}
}

func (t *thread) showPlanning(on bool) {
	if t.planning.Swap(on) != on {
		t.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: t.modes().CurrentModeId}}, t.configUpdate())
	}
}
