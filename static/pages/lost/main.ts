import "../../components/masthead.ts";
