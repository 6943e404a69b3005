//go:build darwin || macmodel

package child

// watchFilters cannot tell a filter from a background job.
func watchFilters(group int) func() drainState { return watchGroup(group, false) }
