// Package review is what the views of the journal have in common: the wording of a step, the moments at which
// a view may look at the page, and a picture of the page that holds nothing that may not be seen.
package review
