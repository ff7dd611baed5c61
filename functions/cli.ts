import { main } from "../lib/client/cli/main.ts";

void main(process.argv);
