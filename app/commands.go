package app

import (
	"context"

	"patchbay/app/control"
	"patchbay/mcp/tools"
)

// What the command line asks of a running hub.
const (
	StatusCommand control.Command[struct{}, Status]               = "status"
	CallCommand   control.Command[tools.Invocation, tools.Result] = "call"
	// SelftestCommand checks one instance by its id, or all that are open.
	SelftestCommand control.Command[string, SelftestReport] = "selftest"
	// PanelLinkCommand trades the path of a page for a single-use link that signs a browser in to it.
	PanelLinkCommand control.Command[string, string] = "panel-link"
)

// commandLine is one caller, since each of its calls is a new process.
var commandLine = tools.Caller{ID: "command line", Name: "command line"}

func (h *Hub) answerCommands() {
	StatusCommand.Handle(h.Commands, func(context.Context, struct{}) (Status, error) { return h.Status(), nil })
	SelftestCommand.Handle(h.Commands, h.selftest)
	CallCommand.Handle(h.Commands, func(ctx context.Context, invocation tools.Invocation) (tools.Result, error) {
		invocation.Caller = commandLine
		return h.Catalogue.Invoke(ctx, invocation), nil
	})
	h.answerPermissionCommands()
	control.QuitCommand.Handle(h.Commands, func(context.Context, struct{}) (struct{}, error) {
		h.Quit()
		return struct{}{}, nil
	})
}
