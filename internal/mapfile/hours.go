package mapfile

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// widestOffset is how far a clock may be from UTC.
const widestOffset = 14 * time.Hour

// Period is a time in which a zone is in force. A zero end is open. With any Shifts, the zone holds only during those.
type Period struct {
	From, To time.Time
	Shifts   []Shift
}

// Shift recurs on some days of the week. From and To are times of day, in the year 0 and with their offsets from UTC.
type Shift struct {
	Days     [7]bool
	From, To time.Time
}

// InForce reports whether a zone holds at some moment of a span.
func (l *Limits) InForce(from, to time.Time) bool {
	return l.Hours == nil || slices.ContainsFunc(l.Hours, func(p Period) bool {
		from, to := from, to
		if !p.From.IsZero() && p.From.After(from) {
			from = p.From
		}
		if !p.To.IsZero() && p.To.Before(to) {
			to = p.To
		}
		return !from.After(to) && (p.Shifts == nil || slices.ContainsFunc(p.Shifts, func(s Shift) bool { return s.meets(from, to) }))
	})
}

// meets takes a shift over midnight both for one that starts on its day and for the two ends of that day.
func (s Shift) meets(from, to time.Time) bool {
	const week, day = 7, 24 * time.Hour
	year, month, date := from.In(s.From.Location()).Date()
	length := s.To.Sub(s.From)
	isOvernight := length <= 0
	for length <= 0 {
		length += day
	}
	for i := -2; i <= week; i++ {
		starts := time.Date(year, month, date+i, s.From.Hour(), s.From.Minute(), s.From.Second(), 0, s.From.Location())
		applies := s.Days[starts.Weekday()] || isOvernight && s.Days[(starts.Weekday()+1)%week]
		if applies && !starts.After(to) && !starts.Add(length).Before(from) {
			return true
		}
	}
	return false
}

func (r *limitsReader) doubt(text string) { r.Unread = cmp.Or(r.Unread, printable(text)) }

// takePeriod opens an end that it cannot read, and widens one that has no offset from UTC.
func (r *limitsReader) takePeriod(from, to string, shifts []Shift) {
	end := func(text string, outward time.Duration) time.Time {
		at, hasOffset, ok := parseTime(text)
		switch {
		case text == "" || strings.EqualFold(text, "NONE"):
			return time.Time{}
		case !ok || at.Year() < 2:
			r.doubt("time " + text)
			return time.Time{}
		case !hasOffset:
			return at.Add(outward)
		default:
			return at
		}
	}
	p := Period{end(strings.TrimSpace(from), -widestOffset), end(strings.TrimSpace(to), widestOffset), shifts}
	if !p.To.IsZero() && !p.From.Before(p.To) {
		r.doubt("a period that ends before it starts")
		p = Period{}
	}
	r.Hours = append(r.Hours, p)
}

var weekdays = []string{"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"}

// takeApplicability reads the periods of an ED-269 or ED-318 zone.
func (r *limitsReader) takeApplicability(periods value) {
	for _, period := range elementsOf(periods) {
		if permanent := period.get("permanent"); permanent.isGiven() && !strings.EqualFold(permanent.text(), "NO") && string(permanent.raw) != "false" {
			r.takePeriod("", "", nil)
			continue
		}
		var shifts []Shift
		for _, daily := range slices.Concat(elementsOf(period.get("schedule")), elementsOf(period.get("dailyPeriod"))) {
			shift, ok := shiftOf(daily)
			if shifts = append(shifts, shift); !ok {
				r.doubt("a schedule that is not by days of the week and times with an offset from UTC")
				shifts = nil
				break
			}
		}
		r.takePeriod(period.get("startDateTime").text(), period.get("endDateTime").text(), shifts)
	}
}

// elementsOf takes a lone value for a list of one.
func elementsOf(v value) (list []value) {
	if !v.isList() && v.isGiven() {
		return []value{v}
	}
	for _, element := range v.parts() {
		list = append(list, element)
	}
	return list
}

func shiftOf(daily value) (s Shift, ok bool) {
	for _, day := range elementsOf(daily.get("day")) {
		name := strings.ToUpper(day.text())
		if ok = name == "ANY" || slices.Contains(weekdays, name); !ok {
			return s, false
		}
		for i, weekday := range weekdays {
			s.Days[i] = s.Days[i] || name == "ANY" || name == weekday
		}
	}
	for key, end := range map[string]*time.Time{"start": &s.From, "end": &s.To} {
		at, hasOffset, isTime := parseTime(daily.get(key + "Time").text())
		*end, ok = at, ok && isTime && hasOffset && at.Year() == 0 && !daily.get(key+"Event").isGiven()
	}
	return s, ok
}
