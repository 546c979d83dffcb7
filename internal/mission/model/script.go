package model

import "github.com/mxplan/mxplan/internal/mavlink"

// Script is a flight as MAVLink's items.
type Script struct {
	Home  mavlink.Item
	Items []mavlink.Item
	// Stored holds the rows of fences and the rally points of a mission that is followed.
	Stored []mavlink.Item
	// These are from that mission, or else zero. KeepsUnset is set if it has rows, in which a number may be NaN.
	VehicleType, Firmware   int
	HoverSpeed, CruiseSpeed float64
	KeepsUnset              bool
	// Notes tells what its user should know.
	Notes []string
}
