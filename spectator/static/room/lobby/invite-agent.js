// The dialog that creates an invite for an agent.

import { postOnce } from "../../lib/unanswered.js";
import { textField } from "../../widgets/fields.js";
import { showInvite } from "../../widgets/invite-dialog.js";
import { formDialog } from "../../widgets/request-form.js";

export function inviteAgent(api) {
  const hint = "Leave it empty to let the agent name itself.";
  const fields = () => textField("name", "Agent's name", { hint });
  formDialog("Invite an agent", fields, "Create invite", async (data) => {
    const invite = await postOnce(`${api}/invites`, { name: data.get("name").trim() || null });
    return () => showInvite("Invite ready", invite.text, "Agent key", invite.agent_key);
  });
}
