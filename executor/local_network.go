package executor

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/cause"
)

// Since Chrome 142, a public page needs a permission to reach a private address. Some company sign-ins do that.

type localNetwork struct {
	// allowed are the origins that have the permission, and refused those that are known to have lacked it.
	allowed, refused []string
}

// localNetworkOrigins returns the origins that get the permission.
func (c Config) localNetworkOrigins() (origins []string, _ error) {
	for _, site := range c.LocalNetwork {
		origin, err := originOf(site)
		if err != nil {
			return nil, err
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// noteLocalNetwork says that a page of this origin lacked the permission. The call goes on, since many pages only probe for a local program.
func (c *callRun) noteLocalNetwork(origin string) {
	if slices.Contains(c.localNetwork.refused, origin) {
		return
	}
	c.localNetwork.refused = append(c.localNetwork.refused, origin)
	message := fmt.Sprintf("the browser did not let a page of %s reach the local network", origin)
	c.outcome.add(Informational, "%s", message)
	c.config.Logger.Warn(message, "cause", cause.LocalNetwork.About(origin))
}
