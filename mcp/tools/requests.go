package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"patchbay/bridges"
)

// RequestPermission is the tool that puts a refused call before the artist.
const RequestPermission = "request_permission"

const (
	// keptRefusals is how many of the latest refusals can be asked about.
	keptRefusals  = 128
	maxShownBytes = 2 << 20
	maxReason     = 1000
)

// request is a call that was refused for lack of a right.
type request struct {
	id         string
	invocation Invocation
	needs      []bridges.Need
	reason     string
	asked      bool
}

// mayRequest says why a caller cannot ask the artist for more rights.
func mayRequest(policy Policy, caller Caller) error {
	switch {
	case !policy.Profile.Allows(Safe):
		return errors.New("nothing is asked for under the read-only profile")
	case !cmp.Or(caller.Ceiling, RawPython).Allows(RawPython):
		return errors.New("this client's ceiling is a hard limit, so nothing is asked for")
	case policy.NoRequests:
		return errors.New("requests are switched off")
	}
	return nil
}

// offer words a refusal for lack of rights with the narrowest ways in.
func (c *Call) offer(cause error, needs []bridges.Need) error {
	c.consent.report(cause)
	if c.Profile() == ReadOnly {
		return Refuse(cause)
	}
	text := sentence(cause.Error())
	pinned := c.catalogue.Unwrapped(Invocation{Caller: c.Caller(), Tool: c.tool.Name, Arguments: c.arguments})
	if err := mayRequest(c.policy, c.Caller()); err != nil {
		text += " Only the artist can change that, in Patchbay: " + err.Error() + "."
	} else if sizeOf(Question{Needs: needs, Arguments: excerptsOf(c.arguments)}) > maxShownBytes {
		text += " The call is too large for the artist to read; split it."
	} else {
		id := newID()
		c.catalogue.refusals.Add(id, &request{id: id, invocation: pinned, needs: needs})
		text += fmt.Sprintf(" To ask the artist for this one call, use %s with id %q and your reason.", RequestPermission, id)
	}
	if !slices.ContainsFunc(needs, func(need bridges.Need) bool { return need.Grant == "" }) {
		text += " On the Security page they can allow it for good: " + GrantsOf(needs) + "."
	}
	return &bridges.Error{Kind: bridges.Forbidden, Message: text}
}

func sentence(text string) string {
	if text != "" && text[len(text)-1] != '.' {
		return text + "."
	}
	return text
}

// claim returns the call that request_permission asks about. Each refusal can be asked about once, by its own caller.
func (c *Call) claim() (Invocation, error) {
	if err := mayRequest(c.policy, c.Caller()); err != nil {
		return Invocation{}, err
	}
	id, _ := c.arguments["id"].(string)
	refused, found := c.catalogue.refusals.Peek(id)
	if !found || refused.invocation.Caller.ID != c.Caller().ID || !c.catalogue.refusals.Remove(id) {
		return Invocation{}, fmt.Errorf("no refusal has the id %.40q: it is wrong, old, another client's or asked about already. Make the call again for a new one", id)
	}
	refused.reason = fmt.Sprintf("%.*s", maxReason, c.arguments["reason"])
	invocation := c.invocation
	invocation.Tool, invocation.Arguments, invocation.request = refused.invocation.Tool, refused.invocation.Arguments, refused
	return invocation, nil
}

// Leave ends the questions of a caller whose connection has closed.
func (c *Catalogue) Leave(caller string) {
	if c.options.Artist != nil {
		c.options.Artist.Leave(caller)
	}
}

// onRequest is the policy that gates a tool whose code the artist can be asked about.
func onRequest(tool *Tool, policy Policy, caller Caller) Policy {
	if tool.Effect == RunsCode && mayRequest(policy, caller) == nil {
		policy.Profile = RawPython
	}
	return policy
}

// gatedBy is the policy that admits a tool to this call. For a request, admitCode then asks the artist.
func (c *Call) gatedBy(policy Policy, tool *Tool) Policy {
	if c.consent.request == nil {
		return policy
	}
	return onRequest(tool, policy, c.Caller())
}

// gateRefusal notes what the call lacks, if only the right to run its code stands in its way.
func (c *Call) gateRefusal(refused error) (err error) {
	if c.catalogue.gate(c.tool, onRequest(c.tool, c.policy, c.Caller()), c.Caller()) != nil {
		return refused
	}
	lacking := c.tool.Name + " needs " + c.tool.right()
	if c.arguments, err = c.tool.input().Check(c.invocation.Arguments); err != nil {
		return fmt.Errorf("%s. The artist can be asked about a call with valid arguments, but: %w", lacking, err)
	}
	c.consent.lack(c.codeNeed())
	return &bridges.Error{Kind: bridges.Forbidden, Message: lacking}
}

// codeNeed is what a tool that runs code needs. All of that code is in its arguments.
func (c *Call) codeNeed() bridges.Need {
	arguments, _ := json.Marshal(c.arguments)
	what := "Running this code"
	if c.tool.Grant != "" {
		what = "This shader"
	}
	return bridges.Need{Grant: c.tool.Grant, What: what, Key: keyOf(c.inDocument(c.tool.Name), string(arguments)), Shown: excerptsOf(withoutCallFields(c.arguments))}
}

func keyOf(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// admitCode lets a tool that runs code go on, if the caller has that right or the artist has read this very call.
func (c *Call) admitCode(ctx context.Context) error {
	if c.tool.Effect != RunsCode || c.sentProfile() == RawPython || slices.Contains(c.grants(), c.tool.Grant) {
		return nil
	}
	need := c.codeNeed()
	if !hasKey(c.consent.permitted(), need.Key) {
		c.consent.lack(need)
		if yes, err := c.askMidway(ctx); !yes {
			return cmp.Or[error](err, &bridges.Error{Kind: bridges.Forbidden, Message: c.tool.Name + " needs " + c.tool.right()})
		}
	}
	// Whoever has read the Python needs no second question about what it does.
	c.codeAllowed, c.confirmed = true, c.confirmed || c.tool.Grant == ""
	return nil
}
