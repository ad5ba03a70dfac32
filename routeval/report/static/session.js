// `routeval review` serves the rulings made so far in place of this file. Null means that no server saves them.
const sessionRulings = null;
