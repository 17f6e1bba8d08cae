package rpc

import (
	"context"
	"time"

	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// deepData is JSON that nests further than an encoder allows: a session's tree is as deep as it is long.
type deepData []byte

// within returns the response with d as its data.
func (d deepData) within(r response) []byte {
	head := jsonx.Must(r)
	head = append(head[:len(head)-1], `,"data":`...)
	return append(append(head, d...), '}')
}

func (s *server) tree(context.Context, *request) (any, error) {
	store := s.session.Store()
	out := append([]byte(`{"leafId":`), jsonx.Must(hook.NullableID(store.Leaf().ID()))...)
	out, err := appendNodes(append(out, `,"tree":`...), store.Tree())
	return deepData(append(out, '}')), err
}

func appendNodes(out []byte, nodes []*session.Node) ([]byte, error) {
	out = append(out, '[')
	for i, node := range nodes {
		if i > 0 {
			out = append(out, ',')
		}
		members := object{"entry": node.Entry}
		if node.Label != "" {
			members["label"], members["labelTimestamp"] = node.Label, node.LabelTime.UTC().Format(time.RFC3339Nano)
		}
		head, err := jsonx.Marshal(members)
		if err != nil {
			return nil, err
		}
		out = append(append(out, head[:len(head)-1]...), `,"children":`...)
		if out, err = appendNodes(out, node.Children); err != nil {
			return nil, err
		}
		out = append(out, '}')
	}
	return append(out, ']'), nil
}
