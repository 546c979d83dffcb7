package mapfile

import "github.com/mxplan/mxplan/internal/mavlink"

// The commands of fences.
const (
	cmdVertexIn  = mavlink.VertexIn
	cmdVertexOut = mavlink.VertexOut
	cmdCircleIn  = mavlink.CircleIn
	cmdCircleOut = mavlink.CircleOut
)

var globalFrames = mavlink.GlobalFrames
