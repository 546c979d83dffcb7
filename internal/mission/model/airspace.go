package model

// airspace holds the zones that are left out for their heights or hours.
type airspace struct{}
