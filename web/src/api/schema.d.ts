// Generated from the gateway's OpenAPI document by `npm run client`. Do not edit.

export interface paths {
    "/api/v1/workspace.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Creates a workspace
         * @description Creates a workspace.
         *
         *     Needs a server admin.
         */
        post: operations["workspace.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/workspace.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Renames the workspace, to a name that no other has
         * @description Renames the workspace, to a name that no other has.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["workspace.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspace.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a workspace that has no work under way, with all that it holds but its audit log
         * @description Deletes a workspace that has no work under way, with all that it holds but its audit log.
         *
         *     Needs a server admin.
         */
        post: operations["workspace.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspace.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspaces that the caller can enter, oldest first
         * @description Lists the workspaces that the caller can enter, oldest first.
         *
         *     Needs the `read` scope.
         */
        post: operations["workspace.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/person.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads who is calling, and what they may do
         * @description Reads who is calling, and what they may do.
         *
         *     Needs the `read` scope.
         */
        post: operations["person.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/server.audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists who changed what in every workspace, and who signed in, newest first
         * @description Lists who changed what in every workspace, and who signed in, newest first.
         *
         *     Needs a server admin.
         */
        post: operations["server.audit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/member.add": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Adds a person to the workspace
         * @description Adds a person to the workspace.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["member.add"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/member.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's members, oldest first
         * @description Lists the workspace's members, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["member.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/member.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the role of someone who was added with `member.add`
         * @description Changes the role of someone who was added with `member.add`. An admin who is demoted loses the
         *     tokens that they made for others.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["member.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/member.remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Removes a person, revokes their tokens here and those that they made for others, and ends their streams
         * @description Removes a person, revokes their tokens here and those that they made for others, and ends
         *     their streams. Someone whose role comes from a group is back with their next sign-in, if
         *     they are still in that group.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["member.remove"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/group.set": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Gives a role to everyone in a group of the identity provider
         * @description Gives a role to everyone in a group of the identity provider. A person in several groups has
         *     the highest of their roles.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["group.set"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/group.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the groups that have a role here, by name
         * @description Lists the groups that have a role here, by name.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["group.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/group.remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Takes a group's role away
         * @description Takes a group's role away.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["group.remove"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/token.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Creates a bearer token for this workspace
         * @description Creates a bearer token for this workspace. It cannot have a scope that the calling token
         *     lacks, or expire later than that token.
         *
         *     Needs the `viewer` role and the `write` scope.
         */
        post: operations["token.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/token.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the caller's tokens, or everyone's for an admin, oldest first
         * @description Lists the caller's tokens, or everyone's for an admin, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["token.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/token.revoke": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Revokes a token
         * @description Revokes a token. Only an admin may revoke another person's.
         *
         *     Needs the `viewer` role and the `write` scope.
         */
        post: operations["token.revoke"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/audit.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists who changed what in the workspace, newest first
         * @description Lists who changed what in the workspace, newest first.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["audit.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/server.diagnostics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads which models there are, and asks one runner how it confines commands
         * @description Reads which models there are, and asks one runner how it confines commands.
         *
         *     Needs the `read` scope.
         */
        post: operations["server.diagnostics"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/server.pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Pauses every workspace's runs, or lets them go on
         * @description Pauses every workspace's runs, or lets them go on. Runs return to the queue with their work kept.
         *
         *     Needs a server admin.
         */
        post: operations["server.pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/server.set_quota": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes those of a workspace's ceilings that are given
         * @description Changes those of a workspace's ceilings that are given. A setting above its new ceiling is
         *     lowered to it, and stays there if the ceiling is lifted.
         *
         *     Needs a server admin.
         */
        post: operations["server.set_quota"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/server.runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the runs of all workspaces that have not ended, oldest first
         * @description Lists the runs of all workspaces that have not ended, oldest first.
         *
         *     Needs a server admin.
         */
        post: operations["server.runs"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runner.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the runners that have reported in the last ten minutes, by name
         * @description Lists the runners that have reported in the last ten minutes, by name.
         *
         *     Needs a server admin.
         */
        post: operations["runner.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runner.cordon": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Has a runner finish the runs that it holds, and take no more
         * @description Has a runner finish the runs that it holds, and take no more.
         *
         *     Needs a server admin.
         */
        post: operations["runner.cordon"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runner.drain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Has a runner hand its runs back with their work kept, and take no more
         * @description Has a runner hand its runs back with their work kept, and take no more.
         *
         *     Needs a server admin.
         */
        post: operations["runner.drain"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runner.uncordon": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lets a cordoned or drained runner take runs again
         * @description Lets a cordoned or drained runner take runs again.
         *
         *     Needs a server admin.
         */
        post: operations["runner.uncordon"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/workspace.configure": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the settings that are given, and leaves the others
         * @description Changes the settings that are given, and leaves the others.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["workspace.configure"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/workspace.settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads the workspace's settings
         * @description Reads the workspace's settings.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["workspace.settings"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/workspace.spending": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads what the workspace has spent in one calendar month, in UTC
         * @description Reads what the workspace has spent in one calendar month, in UTC.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["workspace.spending"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/workspace.events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads the events of all of the workspace's spaces in the order of their commits, oldest first
         * @description Reads the events of all of the workspace's spaces in the order of their commits, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["workspace.events"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Creates an agent, with a name that no other has
         * @description Creates an agent, with a name that no other has.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["agent.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes what is given of an agent, for the runs that start from now on
         * @description Changes what is given of an agent, for the runs that start from now on. Null removes a value.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["agent.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent.remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Removes an agent that nothing uses, and deletes its notes
         * @description Removes an agent that nothing uses, and deletes its notes. Its conversations can still be read.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["agent.remove"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's agents, oldest first
         * @description Lists the workspace's agents, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["agent.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/team.save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Creates a team, or changes the one that has this name
         * @description Creates a team, or changes the one that has this name.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["team.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/team.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's teams, oldest first
         * @description Lists the workspace's teams, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["team.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/team.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a team
         * @description Deletes a team. A node that names it fails from then on.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["team.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/repo.add": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Adds a git repository from a place that the operator allows
         * @description Adds a git repository from a place that the operator allows. A runner tries it first, and it is
         *     refused if its host says that it or its base branch does not exist.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["repo.add"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/repo.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the settings of a repository that are given, for the runs that start from now on
         * @description Changes the settings of a repository that are given, for the runs that start from now on. Its
         *     name, URL and base branch cannot change while it has work under way.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["repo.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/repo.remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Removes a repository that nothing uses, and deletes the facts and policies that are about it alone
         * @description Removes a repository that nothing uses, and deletes the facts and policies that are about it
         *     alone. Its conversations can still be read, and its remote is not touched.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["repo.remove"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/repo.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's repositories, oldest first
         * @description Lists the workspace's repositories, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["repo.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/secret.set": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stores a secret, or replaces the value of the one that has this name
         * @description Stores a secret, or replaces the value of the one that has this name.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["secret.set"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/secret.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's secrets by name, without their values
         * @description Lists the workspace's secrets by name, without their values.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["secret.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/secret.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a secret that no repository, MCP server, trigger or channel uses
         * @description Deletes a secret that no repository, MCP server, trigger or channel uses.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["secret.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/mcp_server.save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Adds an MCP server, or replaces all the settings of the one that has this name
         * @description Adds an MCP server, or replaces all the settings of the one that has this name. It reads the
         *     server's tools, and approves each marked one as it is now.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["mcp_server.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/mcp_server.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's MCP servers by name
         * @description Lists the workspace's MCP servers by name.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["mcp_server.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/mcp_server.tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists an MCP server's tools by name, as they were when it was last read
         * @description Lists an MCP server's tools by name, as they were when it was last read.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["mcp_server.tools"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/mcp_server.refresh": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads an MCP server's tools again
         * @description Reads an MCP server's tools again. It approves none that has changed.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["mcp_server.refresh"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/mcp_server.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Removes an MCP server
         * @description Removes an MCP server. A run that still has its tools gets an error from them.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["mcp_server.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/trigger.save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stores a trigger, or replaces the one that has this name
         * @description Stores a trigger, or replaces the one that has this name. It acts only on what happens from then on.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["trigger.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/trigger.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's triggers, oldest first
         * @description Lists the workspace's triggers, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["trigger.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/trigger.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a trigger
         * @description Deletes a trigger. What it has started goes on.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["trigger.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/trigger.firings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the times that a trigger has been set off, newest first
         * @description Lists the times that a trigger has been set off, newest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["trigger.firings"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/channel.save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stores a channel for notifications, or replaces the one that has this name
         * @description Stores a channel for notifications, or replaces the one that has this name.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["channel.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/channel.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's channels for notifications, oldest first
         * @description Lists the workspace's channels for notifications, oldest first.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["channel.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/channel.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a channel, with its notifications
         * @description Deletes a channel, with its notifications.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["channel.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/channel.test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Queues a notification of the type `channel.test`, which gets one try
         * @description Queues a notification of the type `channel.test`, which gets one try.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["channel.test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/notification.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists notifications, newest first
         * @description Lists notifications, newest first. With `status: dead`, those are the dead letters.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["notification.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/notification.retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sends a channel's notifications that have not been sent again, now
         * @description Sends a channel's notifications that have not been sent again, now.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["notification.retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Starts a conversation with an agent
         * @description Starts a conversation with an agent.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["space.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a space
         * @description Reads a space.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["space.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's spaces, newest first
         * @description Lists the workspace's spaces, newest first. Those of one-shot dispatches are left out.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["space.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.state": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads what is under way in a space, as of one moment
         * @description Reads what is under way in a space, as of one moment. With the end of its log and its stream from
         *     `seq` on, a page can show it without reading the whole log.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["space.state"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Renames a space, or archives it
         * @description Renames a space, or archives it. An archived space is only left out of `space.list`.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["space.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a space that has no work under way, with its messages, runs, plans and undelivered edits
         * @description Deletes a space that has no work under way, with its messages, runs, plans and undelivered
         *     edits. It needs an admin, unless nobody else has taken part.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["space.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.set_mode": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes a space's mode, for the turn in progress and for every later one
         * @description Changes a space's mode, for the turn in progress and for every later one.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["space.set_mode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.send": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sends a message, which the agent answers after any that came before it
         * @description Sends a message, which the agent answers after any that came before it. A first word of
         *     `/plan` switches the space to plan mode, and is not part of the message.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["space.send"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/space.events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a space's log, oldest first
         * @description Reads a space's log, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["space.events"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/attachment.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the attachments of a space's messages, oldest first
         * @description Lists the attachments of a space's messages, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["attachment.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/attachment.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a file that the caller has uploaded and not sent
         * @description Deletes a file that the caller has uploaded and not sent. One that was sent goes with its space.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["attachment.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.dispatch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Runs an agent once, without a conversation
         * @description Runs an agent once, without a conversation. Its log and its plan go to a hidden space.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["run.dispatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a run
         * @description Reads a run.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["run.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.active": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the runs that have not ended, oldest first
         * @description Lists the runs that have not ended, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["run.active"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists what a run that has ended has changed, with one item for each repository
         * @description Lists what a run that has ended has changed, with one item for each repository.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["run.diff"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stops a run, and waits a moment for its runner to store what it had
         * @description Stops a run, and waits a moment for its runner to store what it had. If the reply still
         *     says `running`, the run stops within one lease. A run that has ended is left as it is.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["run.stop"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/run.steer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sends a message to a step, a repair or a delegate that has not ended
         * @description Sends a message to a step, a repair or a delegate that has not ended. Its model gets the message
         *     once, at its next call, and the run does not finish before that.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["run.steer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.submit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Proposes a plan, or the next revision of the space's open one
         * @description Proposes a plan, or the next revision of the space's open one. A plan with violations is
         *     refused with all of them, and is not stored.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["plan.submit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.revise": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Edits an open plan into its next revision, which is a `draft` if it has violations
         * @description Edits an open plan into its next revision, which is a `draft` if it has violations.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["plan.revise"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.amend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Proposes a change to the steps of a running, paused or failed plan
         * @description Proposes a change to the steps of a running, paused or failed plan. Nothing changes until
         *     `plan.approve` names the amendment's revision. It takes the place of one that still waits.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["plan.amend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a plan, with the state of each node
         * @description Reads a plan, with the state of each node.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists plans, newest first
         * @description Lists plans, newest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.facts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads which facts were given unasked to the turns that wrote a plan, and to its steps
         * @description Reads which facts were given unasked to the turns that wrote a plan, and to its steps.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.facts"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.compare": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Compares two revisions of a plan, node by node
         * @description Compares two revisions of a plan, node by node.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.compare"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.estimate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Estimates what a plan will cost, and how long it will take
         * @description Estimates what a plan will cost, and how long it will take.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.estimate"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists what a plan or one of its steps has changed, with one item for each repository
         * @description Lists what a plan or one of its steps has changed, with one item for each repository. A step
         *     has its diff once its run has ended, and the plan once its final merge has.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["plan.diff"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.set_cap": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the cap on the cost of an approved plan
         * @description Changes the cap on the cost of an approved plan. If the old cap had paused the plan, it
         *     resumes.
         *
         *     Needs the `member` role and the `approve` scope.
         */
        post: operations["plan.set_cap"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.approve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Approves exactly this revision and starts its steps
         * @description Approves exactly this revision and starts its steps. The space leaves plan mode. If the revision
         *     is an amendment, it takes effect.
         *
         *     Needs the `member` role and the `approve` scope.
         */
        post: operations["plan.approve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.reject": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Rejects exactly this revision
         * @description Rejects exactly this revision. With a reason, an agent in plan mode starts to revise it.
         *
         *     Needs the `member` role and the `approve` scope.
         */
        post: operations["plan.reject"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/plan.cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ends a plan for good and stops its steps
         * @description Ends a plan for good and stops its steps. No branch is published.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["plan.cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pull_request.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the pull requests that are neither merged nor closed, newest first
         * @description Lists the pull requests that are neither merged nor closed, newest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["pull_request.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/ticket.retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Runs a failed step again, from its last checkpoint
         * @description Runs a failed step again, from its last checkpoint.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["ticket.retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/ticket.skip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Skips a failed step
         * @description Skips a failed step. The steps that depend on it start from the commits that it started
         *     from.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["ticket.skip"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stores a template as the next version of the pipeline that has its name, or as a new one
         * @description Stores a template as the next version of the pipeline that has its name, or as a new one.
         *     A template with violations is refused with all of them. One that changes nothing keeps its
         *     version.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.configure_node": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes one node's config, as the pipeline's next version
         * @description Changes one node's config, as the pipeline's next version.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline.configure_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a pipeline's template
         * @description Reads a pipeline's template.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["pipeline.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the workspace's pipelines, oldest first
         * @description Lists the workspace's pipelines, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["pipeline.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a pipeline
         * @description Deletes a pipeline. Its runs go on, and can still be read.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline.start": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Runs a pipeline's latest version
         * @description Runs a pipeline's latest version. Later edits do not affect the run.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline.start"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline_run.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a run of a pipeline
         * @description Reads a run of a pipeline.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["pipeline_run.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline_run.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists runs of pipelines, newest first
         * @description Lists runs of pipelines, newest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["pipeline_run.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline_run.cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ends a run of a pipeline for good, and stops its agents
         * @description Ends a run of a pipeline for good, and stops its agents. Its spaces and plans stay.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline_run.cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline_run.retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Runs failed nodes again, in the spaces that they had
         * @description Runs failed nodes again, in the spaces that they had.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["pipeline_run.retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/approval.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists requests, newest first
         * @description Lists requests, newest first. With `status: pending`, that is all that waits for a person.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["approval.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/approval.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a request
         * @description Reads a request.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["approval.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/approval.decide": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Approves or rejects a request
         * @description Approves or rejects a request. The first decision stands. To reject a question is to decline
         *     to answer it.
         *
         *     Needs the `member` role and the `approve` scope.
         */
        post: operations["approval.decide"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/approval.answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answers a request's questions
         * @description Answers a request's questions. The first answer stands.
         *
         *     Needs the `member` role and the `approve` scope.
         */
        post: operations["approval.answer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory.status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads the workspace's counts, and the state of search by meaning
         * @description Reads the workspace's counts, and the state of search by meaning.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory.status"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/memory.install": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Tries now to install the embedding model that is configured, if its last install failed
         * @description Tries now to install the embedding model that is configured, if its last install failed.
         *     `memory.status` shows how it goes.
         *
         *     Needs a server admin.
         */
        post: operations["memory.install"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory.recall": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Searches as an agent's `search_memory` does, and shows how much each ranking signal (a voice) adds to every hit
         * @description Searches as an agent's `search_memory` does, and shows how much each ranking signal (a
         *     voice) adds to every hit.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory.recall"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory.export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads the workspace's whole memory as it was at the first page: facts in the order of their writing, then the rest
         * @description Reads the workspace's whole memory as it was at the first page: facts in the order of their
         *     writing, then the rest. A cursor works for an hour.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory.export"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_import.stage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Checks some lines of an import and stores them for a day
         * @description Checks some lines of an import and stores them for a day. Memory does not change until
         *     `memory_import.commit`.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory_import.stage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_import.commit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Writes all the lines of an import, or none
         * @description Writes all the lines of an import, or none. What is already there is left as it is.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory_import.commit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_domain.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the domains that have facts or policies, by name
         * @description Lists the domains that have facts or policies, by name.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_domain.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_topic.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists the topics of a domain's facts, by name
         * @description Lists the topics of a domain's facts, by name.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_topic.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Writes up to 500 facts in order, all or none
         * @description Writes up to 500 facts in order, all or none. One that is already known keeps its id.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory_fact.import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Searches by keyword alone, which needs no embedding model
         * @description Searches by keyword alone, which needs no embedding model.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_fact.search"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists facts, with no ranking
         * @description Lists facts, with no ranking.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_fact.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads a fact, superseded or not
         * @description Reads a fact, superseded or not.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_fact.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the fields that are given
         * @description Changes the fields that are given.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["memory_fact.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Makes a superseded fact current again
         * @description Makes a superseded fact current again. The fact that replaced it is left as it is.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["memory_fact.restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_fact.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a fact for good, with its vector, and takes its text out of events and transcripts
         * @description Deletes a fact for good, with its vector, and takes its text out of events and transcripts.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["memory_fact.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/meeting.record": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Records a meeting's decisions as facts in the `decisions` domain
         * @description Records a meeting's decisions as facts in the `decisions` domain. Recording it again adds
         *     no copies, and supersedes the decisions that were dropped.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["meeting.record"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_policy.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists policies, oldest first
         * @description Lists policies, oldest first.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_policy.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_policy.update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Changes the fields that are given
         * @description Changes the fields that are given. Activating a superseded policy puts it back in force.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["memory_policy.update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_policy.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a policy for good
         * @description Deletes a policy for good.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["memory_policy.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_access_grant.upsert": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Gives an agent role one permission on one domain
         * @description Gives an agent role one permission on one domain.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory_access_grant.upsert"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_access_grant.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Lists grants, by role and domain
         * @description Lists grants, by role and domain.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["memory_access_grant.list"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/memory_access_grant.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deletes a grant
         * @description Deletes a grant.
         *
         *     Needs the `admin` role and the `admin` scope.
         */
        post: operations["memory_access_grant.delete"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent_notes.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Reads an agent's private notes
         * @description Reads an agent's private notes.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        post: operations["agent_notes.get"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/agent_notes.set": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replaces an agent's private notes
         * @description Replaces an agent's private notes.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["agent_notes.set"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/spaces/{space_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The space's log from a cursor on, then live
         * @description The space's log from a cursor on, then live. The data of each server-sent event is one frame. A durable event has its `seq` as its id, and a delta has none.
         */
        get: operations["space.stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The events of all of the workspace's spaces from a cursor on, then live
         * @description The events of all of the workspace's spaces from a cursor on, then live. The id of each server-sent event is its `seq`. `after=now` starts at the present end. It has no deltas.
         */
        get: operations["workspace.stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/approvals/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The requests that are pending, or with a cursor all that have changed since, and then each one whenever it changes
         * @description The requests that are pending, or with a cursor all that have changed since, and then each one whenever it changes. The id of each server-sent event is its `seq`.
         */
        get: operations["approval.stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/pipeline_runs/{pipeline_run_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The whole run as it is now, and again whenever it has changed.
         * @description The whole run as it is now, and again whenever it has changed.
         */
        get: operations["pipeline_run.stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/attachments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Uploads text or an image of up to 32 MiB, for a message to take by its id
         * @description Uploads text or an image of up to 32 MiB, for a message to take by its id.
         *
         *     Needs the `member` role and the `write` scope.
         */
        post: operations["attachment.upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/attachments/{attachment_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Gives an attachment's bytes
         * @description Gives an attachment's bytes.
         *
         *     Needs the `viewer` role and the `read` scope.
         */
        get: operations["attachment.download"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/repos/{repo_id}/webhook": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Has the repository's forge read now
         * @description Has the repository's forge read now. It needs a signature, and no token.
         */
        post: operations["repo.webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspace_id}/triggers/{trigger_id}/webhook": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sets the trigger off
         * @description Sets the trigger off. It needs a signature, and no token.
         */
        post: operations["trigger.webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Workspace: {
            id: components["schemas"]["WorkspaceId"];
            name: string;
            /** @description The caller's role in the workspace. */
            role: components["schemas"]["Role"];
        };
        WorkspaceId: string;
        /**
         * @description A person's role in a workspace. Each role may do all that the ones before it may.
         * @enum {string}
         */
        Role: "viewer" | "member" | "admin";
        Problem: {
            /** Format: uint16 */
            status: number;
            code: components["schemas"]["Code"];
            title: string;
            /** @description What is wrong, and how to fix it. */
            detail: string;
            /** @description The field of the request that is at fault. */
            field?: string | null;
            violations?: components["schemas"]["Violation"][];
            /** @description For `already_settled`, the person who settled the request. */
            decided_by?: components["schemas"]["UserId"] | null;
        };
        /**
         * @description The stable name of a kind of problem.
         * @enum {string}
         */
        Code: "malformed_request" | "unauthenticated" | "forbidden" | "not_found" | "method_not_allowed" | "already_exists" | "already_settled" | "reply_not_kept" | "wrong_state" | "stale_revision" | "plan_already_running" | "lease_lost" | "too_large" | "invalid_field" | "invalid_plan" | "invalid_pipeline" | "idempotency_key_reused" | "too_many_queued" | "rate_limited" | "internal" | "unavailable";
        Violation: {
            code: components["schemas"]["ViolationCode"];
            /** @description The nodes concerned. */
            keys: string[];
            /** @description For a cycle: each key depends on the next, and the last is the first again. */
            path?: string[];
            message: string;
        };
        /**
         * @description `step_is_done`: An amendment changes or removes a step that is done or skipped.
         *
         *     `bad_placeholder`: A placeholder names a node that is not an ancestor of its own, or a field that the
         *     ancestor's output lacks.
         *
         *     `more_violations`: Stands for the violations that did not fit in the reply.
         * @enum {string}
         */
        ViolationCode: "malformed" | "blank_field" | "invalid_field" | "unknown_field" | "no_nodes" | "too_many_nodes" | "too_large" | "duplicate_key" | "self_dependency" | "dangling_dependency" | "cycle" | "unknown_repo" | "unknown_node_type" | "unknown_agent" | "unknown_team" | "step_is_done" | "bad_placeholder" | "more_violations";
        UserId: string;
        Deleted: Record<string, never>;
        WorkspacePage: {
            items: components["schemas"]["Workspace"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["WorkspaceId"] | null;
        };
        Person: {
            user_id: components["schemas"]["UserId"];
            name: string;
            /**
             * @description The person's role in the token's workspace. For a session, `workspace.list` gives the
             *     role in each workspace.
             */
            role: components["schemas"]["Role"];
            scopes: components["schemas"]["Scope"][];
            server_admin: boolean;
        };
        /**
         * @description What a token may be used for. No scope implies another.
         * @enum {string}
         */
        Scope: "read" | "write" | "approve" | "admin";
        AuditEntryPage: {
            items: components["schemas"]["AuditEntry"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["AuditId"] | null;
        };
        /** @description One committed operation. It holds ids and settings, never what people wrote. */
        AuditEntry: {
            id: components["schemas"]["AuditId"];
            /** @description It is null for an operation on the whole server. */
            workspace_id: components["schemas"]["WorkspaceId"] | null;
            /** @description All zeros if `principal` is set. */
            user_id: components["schemas"]["UserId"];
            /** @description Their name at the time when the entry was stored. */
            user_name: string | null;
            /** @description Who has acted, if that was not a user of Naqsha. */
            principal?: components["schemas"]["Principal"] | null;
            operation: string;
            details: unknown;
            trace_id: string | null;
            /** Format: date-time */
            at: string;
        };
        AuditId: string;
        /** @description Who has acted. Only a person can send an operation, or decide anything. */
        PrincipalPerson: {
            /** @constant */
            kind: "person";
            user_id: components["schemas"]["UserId"];
        };
        /** @description A schedule or a webhook, with the name that it had at the time. */
        PrincipalTrigger: {
            /** @constant */
            kind: "trigger";
            trigger_id: components["schemas"]["TriggerId"];
            name: string;
        };
        /** @description Someone who may write to a repository, by their name on its forge. */
        PrincipalForgeUser: {
            /** @constant */
            kind: "forge_user";
            login: string;
        };
        /** @description Who has acted. Only a person can send an operation, or decide anything. */
        Principal: components["schemas"]["PrincipalPerson"] | components["schemas"]["PrincipalTrigger"] | components["schemas"]["PrincipalForgeUser"];
        TriggerId: string;
        Member: {
            user_id: components["schemas"]["UserId"];
            name: string;
            role: components["schemas"]["Role"];
            /** @description The groups that give them a role. Empty for someone who was added with `member.add`. */
            groups: string[];
        };
        MemberPage: {
            items: components["schemas"]["Member"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["UserId"] | null;
        };
        Group: {
            group: string;
            role: components["schemas"]["Role"];
        };
        GroupPage: {
            items: components["schemas"]["Group"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        NewToken: {
            id: components["schemas"]["TokenId"];
            user_id: components["schemas"]["UserId"];
            scopes: components["schemas"]["Scope"][];
            agent_role: string | null;
            /** Format: date-time */
            expires_at: string;
            label: string | null;
            /** @description The secret. It is shown once, and only its hash is kept. */
            token: string;
        };
        TokenId: string;
        TokenPage: {
            items: components["schemas"]["Token"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["TokenId"] | null;
        };
        Token: {
            id: components["schemas"]["TokenId"];
            user_id: components["schemas"]["UserId"];
            scopes: components["schemas"]["Scope"][];
            agent_role: string | null;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            expires_at: string;
            label: string | null;
            /** @description The other admins who have made it, or a token that it was made with. It ends with their role. */
            made_by: components["schemas"]["UserId"][];
        };
        Diagnostics: {
            /** @description The model of an agent that names none. It is null if no model is configured. */
            default_model: string | null;
            /** @description The names that an agent may be given. */
            models: string[];
            /** @description The pools of runners that a repository may name. */
            pools: components["schemas"]["Pool"][];
            /** @description How one runner confines commands. It is null if no runner answered. */
            sandbox: components["schemas"]["SandboxReport"] | null;
            /**
             * Format: date-time
             * @description It is null unless the operator has paused the whole server.
             */
            paused_since: string | null;
        };
        /** @description A name that is safe in a NATS subject and in the name of a Kubernetes object. */
        Pool: string;
        SandboxReport: {
            state: components["schemas"]["SandboxState"];
            /** @description Which form of the sandbox is in use. It is null unless the state is `enforced`. */
            form: components["schemas"]["SandboxForm"] | null;
            /** @description Explains the state: its cause, what the machine cannot do, and how to fix that. */
            detail: string;
        };
        /**
         * @description `unavailable`: Every command asks a person first.
         *
         *     `external`: The operator has said that something else isolates the runner.
         * @enum {string}
         */
        SandboxState: "enforced" | "unavailable" | "external";
        /**
         * @description `namespaces`: A command has its own network, processes and `/tmp`.
         *
         *     `pod`: Commands take turns with a pod's loopback and `/tmp`.
         *
         *     `landlock`: The stricter form, in which a command has no loopback, Unix sockets or `/tmp`.
         * @enum {string}
         */
        SandboxForm: "namespaces" | "pod" | "landlock";
        ServerPause: {
            /**
             * Format: date-time
             * @description It is null unless the server is paused.
             */
            paused_since: string | null;
        };
        /** @description The ceilings that the operator has set, which a workspace's admins cannot lift. */
        Quota: {
            /** Format: int32 */
            max_parallel_steps: number | null;
            /**
             * Format: double
             * @description While there is one, only a server admin can change the workspace's `prices`.
             */
            max_monthly_cost_usd: number | null;
            paused: boolean;
        };
        ServerRunPage: {
            items: components["schemas"]["ServerRun"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["RunId"] | null;
        };
        ServerRun: {
            id: components["schemas"]["RunId"];
            workspace_id: components["schemas"]["WorkspaceId"];
            space_id: components["schemas"]["SpaceId"];
            kind: components["schemas"]["RunKind"];
            status: components["schemas"]["RunStatus"];
            /** Format: int32 */
            attempt: number;
            pool: components["schemas"]["Pool"];
            /** @description The runner that holds it, or held it last. */
            runner: string | null;
            /**
             * Format: date-time
             * @description When that runner took it.
             */
            claimed_at: string | null;
            /** @description It is null while the run is running. */
            waiting: components["schemas"]["Waiting"] | null;
        };
        RunId: string;
        SpaceId: string;
        /**
         * @description `turn`: The agent's answer to a message.
         *
         *     `step`: One node of an approved plan.
         *
         *     `merge`: The merge that ends a plan. No model takes part.
         *
         *     `repair`: An agent's one try at a merge conflict, after which the step or the merge runs again.
         *
         *     `delegate`: A task that another run has handed to a teammate.
         *
         *     `evidence`: A step's check, run on its test changes alone. No model takes part, and it posts no run events.
         * @enum {string}
         */
        RunKind: "turn" | "step" | "merge" | "repair" | "delegate" | "evidence";
        /**
         * @description `waiting`: The run is waiting for a person, a delegate, a higher cap on cost or its git host. It
         *     occupies no runner.
         * @enum {string}
         */
        RunStatus: "queued" | "running" | "completed" | "failed" | "stopped" | "waiting";
        Waiting: {
            cause: components["schemas"]["WaitCause"];
            /** @description The same in words, with any detail that is known. */
            reason: string;
            /** Format: date-time */
            since: string;
        };
        /**
         * @description Why a run is queued or waiting.
         *
         *     `no_runner`: No runner of its pool is up and taking runs.
         *
         *     `free_slot`: Its pool's runners are busy with the runs before it.
         *
         *     `earlier_turn`: The turn before it in its conversation has not ended.
         *
         *     `step_limit`: Its plan or its workspace has as many steps under way as it may.
         *
         *     `operator_paused`: The operator has paused its workspace.
         *
         *     `cap`: A cap on cost.
         * @enum {string}
         */
        WaitCause: "workspace_paused" | "server_paused" | "person" | "delegate" | "git_host" | "model" | "memory" | "no_runner" | "free_slot" | "earlier_turn" | "step_limit" | "operator_paused" | "cap";
        RunnerPage: {
            items: components["schemas"]["Runner"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Runner: {
            /** @description Its host's name, and a few characters that differ each time it starts. */
            name: string;
            pool: components["schemas"]["Pool"];
            version: string;
            sandbox: components["schemas"]["SandboxReport"];
            /** Format: int32 */
            slots: number;
            state: components["schemas"]["RunnerState"];
            /** @description Why it takes no runs, or not those of some model. */
            problem: string | null;
            /** @description It has missed three reports, so it has been killed, frozen or cut off. */
            is_silent: boolean;
            /** @description The runs that it holds. */
            run_ids: components["schemas"]["RunId"][];
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            seen_at: string;
        };
        /**
         * @description What the operator has asked of a runner. It lasts as long as the runner's process.
         *
         *     `cordoned`: It finishes the runs that it holds, and takes no more.
         *
         *     `drained`: It hands its runs back for other runners to resume, and takes no more.
         * @enum {string}
         */
        RunnerState: "active" | "cordoned" | "drained";
        Settings: {
            /**
             * Format: int32
             * @description How many steps may run at once, across the workspace.
             */
            max_parallel_steps: number;
            /**
             * Format: int32
             * @description How many steps of one plan may run at once.
             */
            max_parallel_steps_per_plan: number;
            /**
             * Format: uint
             * @description How long a chain of delegations may be.
             */
            max_delegation_depth: number;
            /**
             * Format: double
             * @description The most that the workspace may spend in a calendar month, in UTC.
             */
            max_monthly_cost_usd: number | null;
            prices: {
                [key: string]: components["schemas"]["Price"];
            };
            /** @description Every write of an agent to memory needs a grant, and a new policy starts inactive. */
            strict_memory: boolean;
            /**
             * @description Nobody approves what they prompted, submitted or edited, and a space reaches agent mode
             *     only through an approval.
             */
            require_second_person: boolean;
            guardrails: components["schemas"]["Guardrail"][];
            /** @description The verdict on a shell command that no guardrail matches. */
            unlisted_commands: components["schemas"]["Verdict"];
            /**
             * @description While this is true no run starts, and running ones return to the queue with their work
             *     kept.
             */
            paused: boolean;
            /**
             * Format: int32
             * @description A conversation that has been idle this long loses its messages, transcripts and diffs.
             */
            retention_days: number | null;
            /** @description The operator's ceilings, which `server.set_quota` changes. */
            quota: components["schemas"]["Quota"];
            /**
             * Format: int32
             * @description It rises with each change.
             */
            version: number;
        };
        /** @description A model's prices, in dollars for a million tokens. */
        Price: {
            /** Format: double */
            input: number;
            /** Format: double */
            output: number;
            /**
             * Format: double
             * @description If it is left out, these tokens cost the same as `input`.
             */
            cache_read?: number | null;
            /**
             * Format: double
             * @description If it is left out, these tokens cost the same as `input`.
             */
            cache_write?: number | null;
        };
        /** @description A rule about tool calls, or about changes to files. If several rules match, the strictest wins. */
        Guardrail: {
            /** @description A tool's name, or `<server>__*` for all the tools of an MCP server. `bash` if it is left out. */
            tool?: string | null;
            /** @description For `bash`: only commands that start with these words, such as `git push`. */
            command?: string | null;
            /**
             * @description For `bash`: makes this a rule about commands that ask for the network. Without such a
             *     rule, a person is asked.
             */
            network?: boolean;
            /**
             * @description Makes this a rule about changes to these files and folders, however they were made. `*` and
             *     `**` are wildcards, and a lone name matches at any depth.
             */
            paths?: string[];
            verdict: components["schemas"]["Verdict"];
        };
        /**
         * @description What a guardrail does with a call. The verdicts are ordered from the least strict to the
         *     strictest.
         * @enum {string}
         */
        Verdict: "allow" | "ask" | "deny";
        Spending: {
            /**
             * Format: double
             * @description What was spent on models that had a price.
             */
            cost_usd: number;
            /**
             * Format: double
             * @description The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
             */
            assumed_usd: number;
            /**
             * Format: double
             * @description The most that the model calls under way can cost. It is no part of `cost_usd`.
             */
            reserved_usd: number;
            /**
             * Format: int64
             * @description How many calls went to models without a price. Their cost is unknown.
             */
            unpriced_calls: number;
            /** Format: double */
            max_monthly_cost_usd: number | null;
            /** @description With `by`: the thousand that have cost the most, in that order. */
            lines: components["schemas"]["SpendingLine"][];
        };
        SpendingLine: {
            /** @description The id of a person or an agent, or a model's name. It is null for what 0.1.0 has counted. */
            id: string | null;
            name: string | null;
            /** Format: double */
            cost_usd: number;
            /** Format: double */
            assumed_usd: number;
            /** Format: int64 */
            calls: number;
            /** Format: int64 */
            unpriced_calls: number;
        };
        WorkspaceEventPage: {
            items: components["schemas"]["WorkspaceEvent"][];
            /**
             * Format: int64
             * @description Pass this as `after` for the next page. Null on the last one.
             */
            next: number | null;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventUserMessage: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "user_message";
            run_id: components["schemas"]["RunId"];
            user_id: components["schemas"]["UserId"];
            text: string;
            /** @description The pipeline that sent it, in the name of the person who started that. */
            pipeline_run_id?: components["schemas"]["PipelineRunId"] | null;
            attachments?: components["schemas"]["Attachment"][];
        };
        /** @description Something outside of Naqsha has started a turn. */
        WorkspaceEventOutsideMessage: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "outside_message";
            run_id: components["schemas"]["RunId"];
            cause: components["schemas"]["Cause"];
            /** @description Empty for failed CI and for a conflict. */
            from: components["schemas"]["Principal"][];
            /** @description It is plain text, which anyone may have written. */
            text: string;
            /** @description The page of the ticket, or of the pull request. */
            url: string | null;
        };
        /**
         * @description An agent's whole message. It replaces the deltas that its run has sent since its
         *     previous message.
         */
        WorkspaceEventAgentMessage: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "agent_message";
            run_id: components["schemas"]["RunId"];
            text: string;
            stopped: boolean;
        };
        /** @description A message from Naqsha itself, and not from a person or an agent. */
        WorkspaceEventNotice: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "notice";
            run_id: components["schemas"]["RunId"];
            text: string;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventToolCall: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "tool_call";
            run_id: components["schemas"]["RunId"];
            call_id: string;
            tool: string;
            arguments: string;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventToolResult: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "tool_result";
            run_id: components["schemas"]["RunId"];
            call_id: string;
            output: string;
            is_error: boolean;
        };
        /** @description The run has started with these facts of memory, which bear on its request. */
        WorkspaceEventFactsGiven: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "facts_given";
            run_id: components["schemas"]["RunId"];
            fact_ids: components["schemas"]["FactId"][];
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventTodosChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "todos_changed";
            run_id: components["schemas"]["RunId"];
            todos: components["schemas"]["Todo"][];
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventModeChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "mode_changed";
            mode: components["schemas"]["Mode"];
            user_id: components["schemas"]["UserId"];
        };
        /** @description A person has renamed the space, archived it or brought it back. */
        WorkspaceEventSpaceChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "space_changed";
            title: string;
            archived: boolean;
            user_id: components["schemas"]["UserId"];
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventRunStarted: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_started";
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["RunKind"];
            /** Format: int32 */
            attempt: number;
        };
        /**
         * @description The run lost its runner and waits for another. Discard the deltas of its unfinished
         *     message.
         */
        WorkspaceEventRunRequeued: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_requeued";
            run_id: components["schemas"]["RunId"];
            /** Format: int32 */
            attempt: number;
            reason: string;
        };
        /** @description The run has released its runner. It starts again once all that it waits for is settled. */
        WorkspaceEventRunWaiting: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_waiting";
            run_id: components["schemas"]["RunId"];
            /** @description Set if it waits for something outside, such as its git host. */
            reason?: string | null;
            /** @description What that is. */
            cause?: components["schemas"]["DelayCause"] | null;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        WorkspaceEventApprovalOpenedPlan: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        WorkspaceEventApprovalOpenedPlanExit: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
        };
        /** @description `why` names the guardrail that held the call. */
        WorkspaceEventApprovalOpenedToolCall: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        WorkspaceEventApprovalOpenedQuestion: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        WorkspaceEventApprovalOpenedStepReview: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        WorkspaceEventApprovalOpenedPolicy: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventApprovalSettledPending: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "pending";
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventApprovalSettledApproved: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventApprovalSettledRejected: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventApprovalSettledAnswered: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        WorkspaceEventApprovalSettledExpired: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        WorkspaceEventApprovalSettledWithdrawn: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "withdrawn";
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventRunFinished: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_finished";
            run_id: components["schemas"]["RunId"];
            status: components["schemas"]["RunStatus"];
            outcome: components["schemas"]["Outcome"];
            error: string | null;
            usage: components["schemas"]["Usage"];
            /** Format: double */
            cost_usd: number | null;
            branches: components["schemas"]["Branch"][];
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventPlanChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "plan_changed";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            status: components["schemas"]["PlanStatus"];
            goal: string;
            progress: components["schemas"]["Progress"];
            branches: components["schemas"]["Branch"][];
            reason: string | null;
            /**
             * Format: int32
             * @description The revision of the amendment that waits for a decision.
             */
            amendment?: number | null;
        };
        /** @description `parent_id` has handed a task to a teammate, whose run is `run_id`. */
        WorkspaceEventDelegated: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "delegated";
            run_id: components["schemas"]["RunId"];
            parent_id: components["schemas"]["RunId"];
            agent_id: components["schemas"]["AgentId"];
            task: string;
        };
        /** @description A run repairs the conflict that another has met. `key` is its step, or null for the final merge. */
        WorkspaceEventRepairAsked: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "repair_asked";
            plan_id: components["schemas"]["PlanId"];
            key: string | null;
            run_id: components["schemas"]["RunId"];
            conflict_run_id: components["schemas"]["RunId"];
            conflict: string;
        };
        /** @description A step was given to the agent, with this prompt. It is running from `run_started` on. */
        WorkspaceEventStepAsked: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "step_asked";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            run_id: components["schemas"]["RunId"];
            text: string;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEventStepChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "step_changed";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            state: components["schemas"]["NodeState"];
            progress: components["schemas"]["Progress"];
        };
        /** @description A step's evidence has come in after its work. `proof` is null if its check could not be run. */
        WorkspaceEventEvidenceChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "evidence_changed";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            proof: components["schemas"]["Proof"] | null;
        };
        /**
         * @description A delivered branch's pull request has been opened or has changed its state, its forge has
         *     refused something, or it needs a person.
         */
        WorkspaceEventPullRequestChanged: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "pull_request_changed";
            repo_id: components["schemas"]["RepoId"];
            branch: string;
            /** @description Null for a turn's branch. */
            plan_id: components["schemas"]["PlanId"] | null;
            pull_request?: components["schemas"]["PullRequest"] | null;
            /** @description Why its pull request cannot be opened or followed just now. */
            forge_problem?: string | null;
            /** @description What Naqsha has tried and failed to put right on its pull request, and now leaves to people. */
            needs_person?: string | null;
            /** @description Its pull request has yet to be opened. */
            awaits_pull_request?: boolean;
        };
        /** @description A person has sent a run a message, or has left it as a retry's note or a review's reason. */
        WorkspaceEventRunSteered: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_steered";
            run_id: components["schemas"]["RunId"];
            user_id: components["schemas"]["UserId"];
            /** Format: uint */
            number: number;
            text: string;
        };
        /** @description That message has gone to the run's model. */
        WorkspaceEventSteerHeard: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "steer_heard";
            run_id: components["schemas"]["RunId"];
            /** Format: uint */
            number: number;
        };
        /** @description The events before this one have been removed, after this many idle days. */
        WorkspaceEventLogExpired: {
            /**
             * Format: int64
             * @description It rises in commit order across the workspace's spaces. It has gaps only where retention
             *     has removed events.
             */
            seq: number;
            space_id: components["schemas"]["SpaceId"];
            /**
             * Format: int64
             * @description The `seq` that the event has in the log of its space.
             */
            space_seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "log_expired";
            /** Format: int32 */
            retention_days: number;
        };
        /** @description An event of any space, in its place among all the events of its workspace. */
        WorkspaceEvent: components["schemas"]["WorkspaceEventUserMessage"] | components["schemas"]["WorkspaceEventOutsideMessage"] | components["schemas"]["WorkspaceEventAgentMessage"] | components["schemas"]["WorkspaceEventNotice"] | components["schemas"]["WorkspaceEventToolCall"] | components["schemas"]["WorkspaceEventToolResult"] | components["schemas"]["WorkspaceEventFactsGiven"] | components["schemas"]["WorkspaceEventTodosChanged"] | components["schemas"]["WorkspaceEventModeChanged"] | components["schemas"]["WorkspaceEventSpaceChanged"] | components["schemas"]["WorkspaceEventRunStarted"] | components["schemas"]["WorkspaceEventRunRequeued"] | components["schemas"]["WorkspaceEventRunWaiting"] | components["schemas"]["WorkspaceEventApprovalOpenedPlan"] | components["schemas"]["WorkspaceEventApprovalOpenedPlanExit"] | components["schemas"]["WorkspaceEventApprovalOpenedToolCall"] | components["schemas"]["WorkspaceEventApprovalOpenedQuestion"] | components["schemas"]["WorkspaceEventApprovalOpenedStepReview"] | components["schemas"]["WorkspaceEventApprovalOpenedPolicy"] | components["schemas"]["WorkspaceEventApprovalSettledPending"] | components["schemas"]["WorkspaceEventApprovalSettledApproved"] | components["schemas"]["WorkspaceEventApprovalSettledRejected"] | components["schemas"]["WorkspaceEventApprovalSettledAnswered"] | components["schemas"]["WorkspaceEventApprovalSettledExpired"] | components["schemas"]["WorkspaceEventApprovalSettledWithdrawn"] | components["schemas"]["WorkspaceEventRunFinished"] | components["schemas"]["WorkspaceEventPlanChanged"] | components["schemas"]["WorkspaceEventDelegated"] | components["schemas"]["WorkspaceEventRepairAsked"] | components["schemas"]["WorkspaceEventStepAsked"] | components["schemas"]["WorkspaceEventStepChanged"] | components["schemas"]["WorkspaceEventEvidenceChanged"] | components["schemas"]["WorkspaceEventPullRequestChanged"] | components["schemas"]["WorkspaceEventRunSteered"] | components["schemas"]["WorkspaceEventSteerHeard"] | components["schemas"]["WorkspaceEventLogExpired"];
        PipelineRunId: string;
        Attachment: {
            id: components["schemas"]["AttachmentId"];
            /** @description It gets a number when it is sent, if its space has another of this name. */
            name: string;
            kind: components["schemas"]["AttachmentKind"];
            /** @description It follows from the bytes, whatever the name says. All text is `text/plain`. */
            media_type: string;
            /**
             * Format: int64
             * @description In bytes.
             */
            size: number;
            created_by: components["schemas"]["UserId"];
            /** Format: date-time */
            created_at: string;
        };
        AttachmentId: string;
        /** @enum {string} */
        AttachmentKind: "text" | "image";
        /**
         * @description What has started a turn that no user of Naqsha asked for.
         *
         *     `issue`: A label or a mention on a forge's issue.
         * @enum {string}
         */
        Cause: "webhook" | "schedule" | "review" | "failed_ci" | "conflict" | "issue";
        FactId: string;
        Todo: {
            content: string;
            status: components["schemas"]["TodoStatus"];
        };
        /** @enum {string} */
        TodoStatus: "pending" | "in_progress" | "completed";
        /**
         * @description `agent`: The agent may edit files and run commands. `chat` is accepted as another name.
         *
         *     `plan`: The agent may only read, and is expected to submit a plan.
         *
         *     `review`: The agent may only read, and no plan is expected.
         * @enum {string}
         */
        Mode: "agent" | "plan" | "review";
        /**
         * @description What is away.
         *
         *     `memory`: A run that may write does not start without its policies.
         * @enum {string}
         */
        DelayCause: "git_host" | "model" | "memory";
        ApprovalId: string;
        PlanId: string;
        Question: {
            question: string;
            /** @description Answers to choose from. Leave it out for an answer in free text. */
            options?: string[] | null;
            /** @description Whether free text is accepted beside the options. False if it is left out. */
            allow_free_text?: boolean | null;
            /** @description Whether several options may be chosen. False if it is left out. */
            multi_select?: boolean | null;
        };
        PolicyId: string;
        /**
         * @description What an agent has asked a person to do to a policy.
         *
         *     `activate`: To put its rule in force, and to let its check run.
         * @enum {string}
         */
        PolicyChange: "retire" | "activate";
        /** @enum {string} */
        ApprovalKind: "plan" | "plan_exit" | "tool_call" | "question" | "step_review" | "policy";
        Answer: {
            /** @description The options that were chosen, word for word. */
            selected?: components["schemas"]["Selected"] | null;
            text?: string | null;
        };
        Selected: string[] | string;
        /**
         * @description How a run ended. Each outcome belongs to one status.
         *
         *     `done`: The agent finished by itself.
         *
         *     `plan_submitted`: The agent handed in a valid plan.
         *
         *     `missing_deliverable`: The agent finished by itself in plan mode, without a plan. The run is `completed`.
         *
         *     `outdated`: The base branch or the space's work moved while a final merge was being checked, so another
         *     follows.
         *
         *     `cut_off`: The model's reply ended early, at its limit of tokens.
         *
         *     `refused`: The model's provider refused to answer.
         *
         *     `repeating`: The model kept making the same calls, with the same results.
         *
         *     `adapter_error`: An adapter's program is missing, or failed.
         *
         *     `withheld`: The work holds a secret, a file that is too large or a conflict marker, and no person has let
         *     that pass.
         *
         *     `blocked`: The agent has said that it cannot finish.
         *
         *     `lost`: Too many runners went silent while they held the run.
         * @enum {string}
         */
        Outcome: "stopped" | "model_call_limit" | "time_limit" | "transcript_limit" | "model_error" | "git_error" | "merge_conflict" | "setup_failed" | "check_failed" | "internal_error" | "done" | "plan_submitted" | "missing_deliverable" | "outdated" | "cut_off" | "refused" | "repeating" | "adapter_error" | "withheld" | "blocked" | "lost";
        /** @description Tokens, as the provider counted them. Zero where it did not say. */
        Usage: {
            /**
             * Format: uint64
             * @description All input tokens, whether they were cached or not.
             */
            input_tokens: number;
            /** Format: uint64 */
            output_tokens: number;
            /** Format: uint64 */
            cache_read_tokens: number;
            /** Format: uint64 */
            cache_write_tokens: number;
        };
        /** @description What has become of a branch on its repository's forge. */
        Branch: {
            repo_id: components["schemas"]["RepoId"];
            branch: string;
            commit: string;
            pull_request?: components["schemas"]["PullRequest"] | null;
            /** @description Why its pull request cannot be opened or followed just now. */
            forge_problem?: string | null;
            /** @description What Naqsha has tried and failed to put right on its pull request, and now leaves to people. */
            needs_person?: string | null;
            /** @description Its pull request has yet to be opened. */
            awaits_pull_request?: boolean;
        };
        RepoId: string;
        /** @description On GitLab, a merge request. */
        PullRequest: {
            url: string;
            /** Format: int64 */
            number: number;
            state: components["schemas"]["PullRequestState"];
        };
        /** @enum {string} */
        PullRequestState: "draft" | "open" | "merged" | "closed";
        /**
         * @description `draft`: A person's edit that has violations. It cannot be approved.
         *
         *     `paused`: A step has reached a cap on cost. Raising the cap resumes the plan.
         *
         *     `failed`: Nothing more can run. A retry or a skip resumes it.
         * @enum {string}
         */
        PlanStatus: "proposed" | "rejected" | "running" | "completed" | "cancelled" | "draft" | "paused" | "failed";
        Progress: {
            /**
             * Format: int32
             * @description How many nodes are done, failed, blocked, skipped or cancelled.
             */
            settled: number;
            /** Format: int32 */
            total: number;
        };
        AgentId: string;
        /**
         * @description `pending`: Not approved yet, or waiting for a dependency.
         *
         *     `queued`: The node is waiting for a runner, or for the number of parallel steps to fall below its
         *     limit.
         *
         *     `waiting`: The node's run is waiting, or its work waits for a review. It does not count against the
         *     limit on parallel steps.
         *
         *     `blocked`: Something that it depends on has failed.
         * @enum {string}
         */
        NodeState: "running" | "done" | "failed" | "skipped" | "cancelled" | "pending" | "queued" | "waiting" | "blocked";
        /**
         * @description What a step's check does with the step's test changes, and without its other changes.
         *
         *     `fails_without_change`: It fails, so the tests depend on the change.
         *
         *     `passes_without_change`: It passes either way, as it should for a refactoring. For a fix or a feature, the tests do
         *     not show that it works.
         *
         *     `no_new_tests`: The step has added or changed no test.
         * @enum {string}
         */
        Proof: "no_check" | "fails_without_change" | "passes_without_change" | "no_new_tests";
        Agent: {
            id: components["schemas"]["AgentId"];
            name: string;
            role: string | null;
            adapter: components["schemas"]["Adapter"];
            model: string | null;
            instructions: string | null;
        };
        /**
         * @description What runs an agent's turns.
         *
         *     `harness`: The built-in agent loop.
         *
         *     `claude_code`: The `claude` program.
         * @enum {string}
         */
        Adapter: "harness" | "claude_code";
        AgentPage: {
            items: components["schemas"]["Agent"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["AgentId"] | null;
        };
        Team: {
            id: components["schemas"]["TeamId"];
            name: string;
            leader_id: components["schemas"]["AgentId"];
            member_ids: components["schemas"]["AgentId"][];
        };
        TeamId: string;
        TeamPage: {
            items: components["schemas"]["Team"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["TeamId"] | null;
        };
        /** @description What a repository's checkouts hold, and what the commands in them are given. */
        Repo: {
            id: components["schemas"]["RepoId"];
            name: string;
            url: string;
            base_branch: string | null;
            setup: string | null;
            pool: components["schemas"]["Pool"] | null;
            env: {
                [key: string]: string;
            };
            secrets: string[];
            command_secrets: string[];
            allowed_hosts: string[];
            setup_inputs: string[];
            fetch_submodules: boolean;
            fetch_lfs: boolean;
            git_name: string | null;
            git_email: string | null;
            signing_secret: string | null;
            branch_template: string | null;
            message_template: string | null;
            /** Format: uint32 */
            max_file_mb: number | null;
            /** @description Without one, there are no pull requests. */
            forge: components["schemas"]["Forge"] | null;
            /**
             * @description The hosts that its setup has reached on the base branch. It is a suggestion for
             *     `allowed_hosts`, and allows nothing.
             */
            setup_hosts: string[];
            /** @description Only in the reply to `repo.add` or `repo.update`: why a runner could not make sure that it works. */
            warning?: string | null;
        };
        /** @description With one, each branch that is delivered to a repository gets a pull request. */
        Forge: {
            kind: components["schemas"]["ForgeKind"];
            /** @description The name of the secret that holds a token for its API. No runner is given it. */
            token_secret?: string | null;
            /**
             * @description The root of its API, such as `https://git.example/api/v1`. If it is left out, it follows from
             *     the repository's URL.
             */
            api_url?: string | null;
            /** @description On GitHub, it takes the place of `token_secret`, and of the runners' credentials for git. */
            app?: components["schemas"]["GithubApp"] | null;
            /**
             * @description The name of the secret with which the forge signs its webhooks. Without one, they are refused,
             *     and polling finds the same things later.
             */
            webhook_secret?: string | null;
            /** @description With false, comments on a pull request start no work. It is true if it is left out. */
            answer_reviews?: boolean | null;
            /** @description With false, failed CI starts no work. It is true if it is left out. */
            mend_ci?: boolean | null;
            /** @description It is `merge` if it is left out. */
            on_conflict?: components["schemas"]["OnConflict"] | null;
        };
        /** @enum {string} */
        ForgeKind: "github" | "gitlab" | "gitea";
        GithubApp: {
            /** @description Its app id, or its client id. */
            id: string;
            /** @description The name of the secret that holds its private key, in PEM. */
            key_secret: string;
        };
        /**
         * @description What is done when a pull request's base branch has moved into conflict with it.
         *
         *     `merge`: A merge commit is added to the branch.
         *
         *     `rebase`: The branch's commits are replaced by new ones on the base branch.
         * @enum {string}
         */
        OnConflict: "leave" | "merge" | "rebase";
        RepoPage: {
            items: components["schemas"]["Repo"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["RepoId"] | null;
        };
        Secret: {
            name: string;
            /** Format: date-time */
            updated_at: string;
            updated_by: components["schemas"]["UserId"];
        };
        SecretPage: {
            items: components["schemas"]["Secret"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        McpServer: {
            name: string;
            url: string;
            secret: string | null;
            secret_header: string | null;
            /** @description Null for all agents. */
            agent_ids: components["schemas"]["AgentId"][] | null;
            /** Format: uint16 */
            timeout_seconds: number;
            /** @description Why its tools could not be read at `checked_at`. */
            problem: string | null;
            /** Format: date-time */
            checked_at: string;
            tool_counts: components["schemas"]["McpToolCounts"];
        };
        /** @description How many of a server's tools are in each state. */
        McpToolCounts: {
            /** Format: uint */
            offered: number;
            /** Format: uint */
            changed: number;
            /** Format: uint */
            missing: number;
            /** Format: uint */
            unmarked: number;
        };
        McpServerPage: {
            items: components["schemas"]["McpServer"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        McpToolPage: {
            items: components["schemas"]["McpTool"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        McpTool: {
            name: string;
            /** @description What models and guardrails call it. */
            model_name: string;
            mark: components["schemas"]["Mark"] | null;
            state: components["schemas"]["McpToolState"];
            /** @description What its server says now. */
            current: components["schemas"]["McpToolDefinition"] | null;
            /** @description What it said when the tool was marked. Models are shown nothing else. */
            approved: components["schemas"]["McpToolDefinition"] | null;
        };
        /**
         * @description What an admin says that a tool does. Nothing that its server claims counts.
         *
         *     `read`: It is offered in every mode, and runs without asking.
         *
         *     `write`: It is offered in agent mode, asks a person by default, and is never repeated.
         * @enum {string}
         */
        Mark: "read" | "write";
        /**
         * @description `changed`: Its description or its arguments have changed since it was marked, so it waits for an admin.
         *
         *     `missing`: It is marked, and its server does not list it.
         * @enum {string}
         */
        McpToolState: "offered" | "unmarked" | "changed" | "missing";
        McpToolDefinition: {
            description: string;
            /** @description The JSON Schema of its arguments, as text. */
            input_schema: string;
            digest: string;
        };
        Trigger: {
            id: components["schemas"]["TriggerId"];
            name: string;
            on: components["schemas"]["Occasion"];
            starts: components["schemas"]["Launch"];
            enabled: boolean;
            saved_by: components["schemas"]["UserId"];
            /** Format: date-time */
            saved_at: string;
            /** @description For a webhook: where on the gateway it is received. */
            webhook_path: string | null;
            /**
             * Format: date-time
             * @description For a schedule that is enabled.
             */
            next_at: string | null;
            /** @description Why its forge cannot be read just now. */
            problem: string | null;
        };
        /** @description Someone who may write to the repository puts this label on one of its issues. */
        OccasionLabel: {
            /** @constant */
            kind: "label";
            repo_id: components["schemas"]["RepoId"];
            label: string;
        };
        /** @description Someone who may write to the repository writes this word, such as `@naqsha`, in one of its issues. */
        OccasionMention: {
            /** @constant */
            kind: "mention";
            repo_id: components["schemas"]["RepoId"];
            mention: string;
        };
        /** @description A request comes to the trigger's `webhook_path`, signed with the secret of this name. */
        OccasionWebhook: {
            /** @constant */
            kind: "webhook";
            secret: string;
        };
        /** @description What sets a trigger off. */
        OccasionSchedule: {
            /** @constant */
            kind: "schedule";
            /** @description Five fields, as in `0 9 * * 1-5`. */
            cron: string;
            /** @description Such as `Asia/Karachi`. It is UTC if it is left out. */
            time_zone?: string | null;
        };
        /** @description What sets a trigger off. */
        Occasion: components["schemas"]["OccasionLabel"] | components["schemas"]["OccasionMention"] | components["schemas"]["OccasionWebhook"] | components["schemas"]["OccasionSchedule"];
        /** @description A conversation in plan mode. */
        LaunchPlan: {
            /** @constant */
            kind: "plan";
            agent_id: components["schemas"]["AgentId"];
            /** @description The repository of a label or a mention is always among them. */
            repo_ids?: components["schemas"]["RepoId"][];
            /** @description What the agent is asked, before the ticket's text. A schedule needs one. */
            prompt?: string | null;
        };
        /** @description What a trigger starts. */
        LaunchPipeline: {
            /** @constant */
            kind: "pipeline";
            pipeline_id: components["schemas"]["PipelineId"];
            /** @description The pipeline's input. Any trigger but a schedule adds `ticket` and `url`. */
            input?: {
                [key: string]: string;
            };
        };
        /** @description What a trigger starts. */
        Launch: components["schemas"]["LaunchPlan"] | components["schemas"]["LaunchPipeline"];
        PipelineId: string;
        TriggerPage: {
            items: components["schemas"]["Trigger"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["TriggerId"] | null;
        };
        FiringPage: {
            items: components["schemas"]["Firing"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["FiringId"] | null;
        };
        /** @description One time that a trigger has been set off. */
        Firing: {
            id: components["schemas"]["FiringId"];
            /** Format: date-time */
            at: string;
            by: components["schemas"]["Principal"];
            title: string;
            /** @description The ticket's page. */
            url: string | null;
            /** @description What it has started, unless it has a `refusal`. */
            space_id: components["schemas"]["SpaceId"] | null;
            pipeline_run_id: components["schemas"]["PipelineRunId"] | null;
            /** @description Why it has started nothing. */
            refusal: string | null;
            /** @description Why the ticket's progress comment cannot be written just now. */
            comment_problem: string | null;
        };
        FiringId: string;
        Channel: {
            id: components["schemas"]["ChannelId"];
            name: string;
            to: components["schemas"]["Destination"];
            topics: components["schemas"]["ChannelTopic"][];
            /** @description An endpoint turns this off by answering 410. */
            enabled: boolean;
            /**
             * Format: int64
             * @description How many of its notifications wait for a try, and how many have been given up.
             */
            pending: number;
            /** Format: int64 */
            dead: number;
        };
        ChannelId: string;
        /** @description An endpoint that follows Standard Webhooks. */
        DestinationWebhook: {
            /** @constant */
            kind: "webhook";
            url: string;
            /** @description The name of the secret that holds its signing key: `whsec_` and 24 to 64 bytes in base64. */
            secret: string;
        };
        /** @description An incoming webhook of Slack. */
        DestinationSlack: {
            /** @constant */
            kind: "slack";
            /** @description The name of the secret that holds its URL. */
            secret: string;
        };
        Destination: components["schemas"]["DestinationWebhook"] | components["schemas"]["DestinationSlack"];
        /**
         * @description What a channel can be told of.
         *
         *     `waiting`: Something waits for a person.
         * @enum {string}
         */
        ChannelTopic: "failed" | "completed" | "merged" | "waiting";
        ChannelPage: {
            items: components["schemas"]["Channel"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["ChannelId"] | null;
        };
        Notification: {
            /** @description A webhook gets it as its `webhook-id`. */
            id: components["schemas"]["NotificationId"];
            channel_id: components["schemas"]["ChannelId"];
            /** @description Such as `plan.failed`. */
            type: string;
            /** Format: date-time */
            timestamp: string;
            data: components["schemas"]["NotificationData"];
            status: components["schemas"]["NotificationStatus"];
            /** Format: int32 */
            tries: number;
            /** Format: date-time */
            next_try_at: string | null;
            /** @description Why its last try has failed. */
            error: string | null;
        };
        NotificationId: string;
        /** @description What a notification is about. */
        NotificationData: {
            /** @description One line, for people. */
            text: string;
            /** @description Where to look in the web app, if the planner knows where that is. */
            url?: string | null;
            space_id?: components["schemas"]["SpaceId"] | null;
            plan_id?: components["schemas"]["PlanId"] | null;
            run_id?: components["schemas"]["RunId"] | null;
            approval_id?: components["schemas"]["ApprovalId"] | null;
            pipeline_run_id?: components["schemas"]["PipelineRunId"] | null;
            pull_request_url?: string | null;
        };
        /**
         * @description `dead`: It has been given up, and is sent again only by `notification.retry`.
         * @enum {string}
         */
        NotificationStatus: "pending" | "sent" | "dead";
        NotificationPage: {
            items: components["schemas"]["Notification"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["NotificationId"] | null;
        };
        Retried: {
            /** Format: uint64 */
            count: number;
        };
        Space: {
            id: components["schemas"]["SpaceId"];
            agent_id: components["schemas"]["AgentId"];
            title: string;
            mode: components["schemas"]["Mode"];
            enforcement: components["schemas"]["Enforcement"];
            /** @description Why the mode is only `requested`. */
            enforcement_reason: string | null;
            /** @description The goal of the plan that was approved last. */
            goal: string | null;
            /** @description The plan that `goal` comes from. Read it for the progress towards the goal. */
            goal_plan_id: components["schemas"]["PlanId"] | null;
            repo_ids: components["schemas"]["RepoId"][];
            /** @description True for the hidden space of a dispatch or a pipeline, which takes no messages. */
            unattended: boolean;
            /** @description Null if a trigger started it. */
            created_by: components["schemas"]["UserId"] | null;
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When a message, a request, a plan or its title last changed, or a turn last ended.
             */
            updated_at: string;
            status: components["schemas"]["SpaceStatus"];
            archived: boolean;
        };
        /**
         * @description How strictly an agent is held to its space's mode.
         *
         *     `enforced`: The tools that the mode forbids do not exist for it.
         *
         *     `requested`: Its program keeps its own tools, and is asked to stay read-only. Show a badge.
         * @enum {string}
         */
        Enforcement: "enforced" | "requested";
        /**
         * @description `running`: A turn or a plan is under way.
         *
         *     `waiting`: A plan, a question or another request waits for a person.
         * @enum {string}
         */
        SpaceStatus: "idle" | "running" | "waiting";
        SpacePage: {
            items: components["schemas"]["Space"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        SpaceState: {
            space: components["schemas"]["Space"];
            /**
             * Format: int64
             * @description The `seq` of the last event that all this reflects.
             */
            seq: number;
            /** @description The runs that have not ended, oldest first. */
            runs: components["schemas"]["Run"][];
            /** @description The plan that waits for a decision, and the one that was approved last. */
            plans: components["schemas"]["Plan"][];
            /** @description What its runs wait for people to decide or answer. */
            requests: components["schemas"]["OpenRequest"][];
            /** @description True if some of these did not fit. `run.active`, `plan.list` and `approval.list` have them all. */
            is_cut: boolean;
        };
        Run: {
            id: components["schemas"]["RunId"];
            space_id: components["schemas"]["SpaceId"];
            kind: components["schemas"]["RunKind"];
            agent_id: components["schemas"]["AgentId"];
            /** @description The run that delegated to it. */
            parent_id: components["schemas"]["RunId"] | null;
            status: components["schemas"]["RunStatus"];
            /** @description How the run has ended. It is null until then. */
            outcome: components["schemas"]["Outcome"] | null;
            /**
             * Format: int32
             * @description How many times a runner has taken it.
             */
            attempt: number;
            /** @description The agent's last message. */
            summary: string | null;
            error: string | null;
            /** @description The plan that this run submitted. */
            plan_id: components["schemas"]["PlanId"] | null;
            todos: components["schemas"]["Todo"][];
            usage: components["schemas"]["Usage"];
            /**
             * Format: double
             * @description What the run has cost, not counting its delegates. It is null if its model had no price.
             */
            cost_usd: number | null;
            /**
             * Format: double
             * @description The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
             */
            assumed_usd: number;
            /**
             * Format: double
             * @description The most that its model call under way can cost. It is no part of `cost_usd`.
             */
            reserved_usd: number;
            /** @description The model that it called last, which may be a fallback. */
            model: string | null;
            /** @description Where its edits were published. */
            branches: components["schemas"]["Branch"][];
            /** @description Set while something outside holds it up, such as its git host or its model. */
            delay: components["schemas"]["Delay"] | null;
            /** @description The facts that it was given unasked. */
            fact_ids: components["schemas"]["FactId"][];
            /** @description The name of the runner that holds it, or held it last. */
            runner: string | null;
            /** @description Why it is queued or waiting. Only `run.get` and `space.state` fill this in. */
            waiting: components["schemas"]["Waiting"] | null;
            /** @description The step that it works for. Only those two fill this in. */
            step: components["schemas"]["StepName"] | null;
        };
        /** @description Why a run cannot go on for now. It tries again by itself. */
        Delay: {
            cause: components["schemas"]["DelayCause"];
            reason: string;
            /** Format: date-time */
            since: string;
        };
        /** @description A step of a plan. */
        StepName: {
            plan_id: components["schemas"]["PlanId"];
            key: string;
        };
        Plan: {
            id: components["schemas"]["PlanId"];
            space_id: components["schemas"]["SpaceId"];
            /** Format: int32 */
            revision: number;
            status: components["schemas"]["PlanStatus"];
            goal: string;
            nodes: components["schemas"]["PlanNode"][];
            /** @description Why a draft cannot be approved. */
            violations: components["schemas"]["Violation"][];
            /**
             * @description What to consider before approving. Only `plan.get` checks whether the base branch has
             *     moved.
             */
            warnings: components["schemas"]["Warning"][];
            /** @description The policies' checks that its steps' paths call for, until it has completed or been cancelled. */
            policy_checks?: components["schemas"]["PlannedCheck"][];
            progress: components["schemas"]["Progress"];
            /**
             * Format: double
             * @description What its steps have cost so far. Null if a model had no price.
             */
            cost_usd: number | null;
            /**
             * Format: double
             * @description The part of `cost_usd` for calls whose usage never came, each at the most that it can have cost.
             */
            assumed_usd: number;
            /**
             * Format: double
             * @description The most that its model calls under way can cost. It is no part of `cost_usd`.
             */
            reserved_usd: number;
            /** Format: double */
            max_cost_usd: number | null;
            /** @description The published branch of each repository, once the plan has completed. */
            branches: components["schemas"]["Branch"][];
            /**
             * @description Why it was rejected, is paused or has failed. A completed plan has one if it was published
             *     although a check had failed.
             */
            reason: string | null;
            paused_by?: components["schemas"]["CapOwner"] | null;
            /**
             * @description Only in `plan.get`: why steps that are ready have not started, and since when the first of them has
             *     been ready. A step that has a run has its own in `run.get`.
             */
            waiting?: components["schemas"]["Waiting"] | null;
            /** @description The final merge, if that is what has failed. */
            merge?: components["schemas"]["FailedMerge"] | null;
            /** @description The change to its steps that waits for a decision. */
            amendment?: components["schemas"]["Amendment"] | null;
            /** @description Who made this revision. Null if the agent did, or if 0.1.0 stored it. */
            revised_by: components["schemas"]["UserId"] | null;
            /**
             * Format: date-time
             * @description When this revision was made.
             */
            revised_at: string;
            /** @description Who submitted it, or whose message it answers. Null if a trigger asked for it. */
            created_by: components["schemas"]["UserId"] | null;
            /**
             * Format: date-time
             * @description When it was last revised, or its status last changed.
             */
            updated_at: string;
            /** @description Only in the reply to `plan.reject`: the turn that the reason has started, if it has. */
            turn_id?: components["schemas"]["RunId"] | null;
        };
        /** @description One step of a plan. */
        PlanNode: {
            /** @description A short name that is unique in the plan and stays the same across revisions. */
            key: string;
            /** @description One line, in the imperative. It becomes the subject of the step's commit. */
            title: string;
            /** @description All that someone needs to do this step without having seen the conversation. */
            description: string;
            /** @description The keys of the steps whose results this one needs. */
            dependsOn: string[];
            /** @description The repository that it works in, when there are several. */
            repo?: string | null;
            /** @description The files and folders that it expects to change. */
            paths?: string[];
            /**
             * @description A shell command that must exit 0 for the step to be done, and again on the merged
             *     result of all steps.
             */
            check?: string | null;
            /** @description Set it if the check needs the network, even only loopback. A person may then be asked. */
            checkNetwork?: boolean;
            /** @description Set it if a person must see the step's diff, and approve it, before any later work builds on it. */
            review?: boolean;
            state: components["schemas"]["NodeState"];
            /** @description Its latest run, which has its summary or its error. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * Format: double
             * @description The cost of all its runs, with their repairs and delegates. It is null if a model had no
             *     price.
             */
            cost_usd: number | null;
            /** @description For a failed node: how its run ended. `stopped` says that a person stopped it. */
            outcome?: components["schemas"]["Outcome"] | null;
            /** @description The request that waits for a person to review its work. */
            review_id?: components["schemas"]["ApprovalId"] | null;
            /** @description It has this once its work is finished. */
            evidence?: components["schemas"]["Evidence"] | null;
        };
        Evidence: {
            /** @description Null while the check runs, or if it could not be run. */
            proof: components["schemas"]["Proof"] | null;
            /** @description Why the check could not be run. */
            problem?: string | null;
            /** @description The run of the check. If that has failed, the run's `summary` has its output. */
            run_id?: components["schemas"]["RunId"] | null;
            /** @description The changed files that the step's `paths` do not cover. A step with no `paths` has none. */
            outside_paths: string[];
            /** @description The test files that are new, or have only gained lines. */
            new_tests?: string[];
            /** @description The existing test files in which lines were rewritten or removed, or a test was switched off. */
            changed_tests?: string[];
            deleted_tests?: string[];
            /** @description True if a list ends early. The step's diff has every file. */
            is_cut?: boolean;
        };
        Warning: {
            code: components["schemas"]["WarningCode"];
            keys: string[];
            message: string;
        };
        /**
         * @description `overlapping_paths`: Steps that may run at the same time expect to change the same path.
         *
         *     `base_moved`: The base branch has gained or lost commits since the plan was researched.
         *
         *     `ignored_key`: A pipeline node's config has a key that nothing reads.
         *
         *     `cannot_delegate`: A team's leader is dispatched as its manager, in a mode that has no `delegate_task`.
         * @enum {string}
         */
        WarningCode: "overlapping_paths" | "base_moved" | "ignored_key" | "cannot_delegate";
        /** @description It runs after each step that changes its paths, and again on the merged work. */
        PlannedCheck: {
            policy_id: components["schemas"]["PolicyId"];
            /** @description The start of the policy's rule. */
            rule: string;
            command: string;
            /** @description With none, it is for every change. */
            paths: string[];
            /** @description Null stands for each repository. */
            repo_id: components["schemas"]["RepoId"] | null;
            /** @description The first 20 steps whose `paths` may cover its own, or that name none. */
            keys: string[];
        };
        /**
         * @description Whose cap on cost has been reached.
         * @enum {string}
         */
        CapOwner: "plan" | "workspace";
        FailedMerge: {
            run_id: components["schemas"]["RunId"];
            outcome: components["schemas"]["Outcome"];
        };
        /** @description An amendment that waits for a decision. `plan.get` of its revision has all of its nodes. */
        Amendment: {
            /** Format: int32 */
            revision: number;
            /** @description Null if the agent has proposed it. */
            revised_by: components["schemas"]["UserId"] | null;
            /** Format: date-time */
            revised_at: string;
            reason: string | null;
            /** @description The steps that differ from the plan's, each with what an approval would do to it now. */
            changes: components["schemas"]["AmendedStep"][];
            /** @description Why it can no longer be approved: a step that it changes has finished since. */
            violations: components["schemas"]["Violation"][];
            warnings: components["schemas"]["Warning"][];
        };
        AmendedStep: {
            key: string;
            change: components["schemas"]["Change"];
            /** @description The fields that differ, for a changed node. `plan.get` has each revision's text. */
            fields: string[];
            effect: components["schemas"]["StepEffect"];
        };
        /** @enum {string} */
        Change: "added" | "removed" | "changed" | "unchanged";
        /**
         * @description What approving an amendment does to a step that it adds, changes or removes.
         *
         *     `runs`: It has not begun, and runs once its dependencies are done.
         *
         *     `restarts`: It is stopped if it is running, and starts again with its edits.
         *
         *     `rechecks`: Its new check runs on its finished work, with no model.
         *
         *     `goes_on`: Its work is not interrupted, and is not done again.
         *
         *     `removed`: It is stopped if it is running, and none of its edits is delivered.
         * @enum {string}
         */
        StepEffect: "runs" | "restarts" | "rechecks" | "goes_on" | "removed";
        /** @description What a request asks a person to decide or answer. */
        OpenRequestPlan: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
        };
        /** @description What a request asks a person to decide or answer. */
        OpenRequestPlanExit: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
        };
        /** @description `why` names the guardrail that held the call. */
        OpenRequestToolCall: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
        };
        /** @description What a request asks a person to decide or answer. */
        OpenRequestQuestion: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        OpenRequestStepReview: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        OpenRequestPolicy: {
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
        };
        /** @description What a request asks a person to decide or answer. */
        OpenRequest: components["schemas"]["OpenRequestPlan"] | components["schemas"]["OpenRequestPlanExit"] | components["schemas"]["OpenRequestToolCall"] | components["schemas"]["OpenRequestQuestion"] | components["schemas"]["OpenRequestStepReview"] | components["schemas"]["OpenRequestPolicy"];
        Sent: {
            mode: components["schemas"]["Mode"];
            /** @description The run that answers the message. It is null if the message was only `/plan`. */
            run_id: components["schemas"]["RunId"] | null;
        };
        LoggedPage: {
            items: components["schemas"]["Logged"][];
            /**
             * Format: int64
             * @description Pass this as `after` for the next page. Null on the last one.
             */
            next: number | null;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedUserMessage: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "user_message";
            run_id: components["schemas"]["RunId"];
            user_id: components["schemas"]["UserId"];
            text: string;
            /** @description The pipeline that sent it, in the name of the person who started that. */
            pipeline_run_id?: components["schemas"]["PipelineRunId"] | null;
            attachments?: components["schemas"]["Attachment"][];
        };
        /** @description Something outside of Naqsha has started a turn. */
        LoggedOutsideMessage: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "outside_message";
            run_id: components["schemas"]["RunId"];
            cause: components["schemas"]["Cause"];
            /** @description Empty for failed CI and for a conflict. */
            from: components["schemas"]["Principal"][];
            /** @description It is plain text, which anyone may have written. */
            text: string;
            /** @description The page of the ticket, or of the pull request. */
            url: string | null;
        };
        /**
         * @description An agent's whole message. It replaces the deltas that its run has sent since its
         *     previous message.
         */
        LoggedAgentMessage: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "agent_message";
            run_id: components["schemas"]["RunId"];
            text: string;
            stopped: boolean;
        };
        /** @description A message from Naqsha itself, and not from a person or an agent. */
        LoggedNotice: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "notice";
            run_id: components["schemas"]["RunId"];
            text: string;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedToolCall: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "tool_call";
            run_id: components["schemas"]["RunId"];
            call_id: string;
            tool: string;
            arguments: string;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedToolResult: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "tool_result";
            run_id: components["schemas"]["RunId"];
            call_id: string;
            output: string;
            is_error: boolean;
        };
        /** @description The run has started with these facts of memory, which bear on its request. */
        LoggedFactsGiven: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "facts_given";
            run_id: components["schemas"]["RunId"];
            fact_ids: components["schemas"]["FactId"][];
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedTodosChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "todos_changed";
            run_id: components["schemas"]["RunId"];
            todos: components["schemas"]["Todo"][];
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedModeChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "mode_changed";
            mode: components["schemas"]["Mode"];
            user_id: components["schemas"]["UserId"];
        };
        /** @description A person has renamed the space, archived it or brought it back. */
        LoggedSpaceChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "space_changed";
            title: string;
            archived: boolean;
            user_id: components["schemas"]["UserId"];
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedRunStarted: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_started";
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["RunKind"];
            /** Format: int32 */
            attempt: number;
        };
        /**
         * @description The run lost its runner and waits for another. Discard the deltas of its unfinished
         *     message.
         */
        LoggedRunRequeued: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_requeued";
            run_id: components["schemas"]["RunId"];
            /** Format: int32 */
            attempt: number;
            reason: string;
        };
        /** @description The run has released its runner. It starts again once all that it waits for is settled. */
        LoggedRunWaiting: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_waiting";
            run_id: components["schemas"]["RunId"];
            /** @description Set if it waits for something outside, such as its git host. */
            reason?: string | null;
            /** @description What that is. */
            cause?: components["schemas"]["DelayCause"] | null;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        LoggedApprovalOpenedPlan: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        LoggedApprovalOpenedPlanExit: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
        };
        /** @description `why` names the guardrail that held the call. */
        LoggedApprovalOpenedToolCall: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
        };
        /** @description A run asks a person for something. A proposed plan comes as `plan_changed`. */
        LoggedApprovalOpenedQuestion: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        LoggedApprovalOpenedStepReview: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        LoggedApprovalOpenedPolicy: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_opened";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedApprovalSettledPending: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "pending";
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedApprovalSettledApproved: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedApprovalSettledRejected: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedApprovalSettledAnswered: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        LoggedApprovalSettledExpired: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        LoggedApprovalSettledWithdrawn: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "approval_settled";
            approval_id: components["schemas"]["ApprovalId"];
            run_id: components["schemas"]["RunId"];
            kind: components["schemas"]["ApprovalKind"];
            /** @description For a request to leave plan mode: the turn that the decision has started. */
            turn_id?: components["schemas"]["RunId"] | null;
            /** @constant */
            status: "withdrawn";
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedRunFinished: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_finished";
            run_id: components["schemas"]["RunId"];
            status: components["schemas"]["RunStatus"];
            outcome: components["schemas"]["Outcome"];
            error: string | null;
            usage: components["schemas"]["Usage"];
            /** Format: double */
            cost_usd: number | null;
            branches: components["schemas"]["Branch"][];
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedPlanChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "plan_changed";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            status: components["schemas"]["PlanStatus"];
            goal: string;
            progress: components["schemas"]["Progress"];
            branches: components["schemas"]["Branch"][];
            reason: string | null;
            /**
             * Format: int32
             * @description The revision of the amendment that waits for a decision.
             */
            amendment?: number | null;
        };
        /** @description `parent_id` has handed a task to a teammate, whose run is `run_id`. */
        LoggedDelegated: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "delegated";
            run_id: components["schemas"]["RunId"];
            parent_id: components["schemas"]["RunId"];
            agent_id: components["schemas"]["AgentId"];
            task: string;
        };
        /** @description A run repairs the conflict that another has met. `key` is its step, or null for the final merge. */
        LoggedRepairAsked: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "repair_asked";
            plan_id: components["schemas"]["PlanId"];
            key: string | null;
            run_id: components["schemas"]["RunId"];
            conflict_run_id: components["schemas"]["RunId"];
            conflict: string;
        };
        /** @description A step was given to the agent, with this prompt. It is running from `run_started` on. */
        LoggedStepAsked: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "step_asked";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            run_id: components["schemas"]["RunId"];
            text: string;
        };
        /** @description An event with its number and its time in the log of its space. */
        LoggedStepChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "step_changed";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            state: components["schemas"]["NodeState"];
            progress: components["schemas"]["Progress"];
        };
        /** @description A step's evidence has come in after its work. `proof` is null if its check could not be run. */
        LoggedEvidenceChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "evidence_changed";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            proof: components["schemas"]["Proof"] | null;
        };
        /**
         * @description A delivered branch's pull request has been opened or has changed its state, its forge has
         *     refused something, or it needs a person.
         */
        LoggedPullRequestChanged: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "pull_request_changed";
            repo_id: components["schemas"]["RepoId"];
            branch: string;
            /** @description Null for a turn's branch. */
            plan_id: components["schemas"]["PlanId"] | null;
            pull_request?: components["schemas"]["PullRequest"] | null;
            /** @description Why its pull request cannot be opened or followed just now. */
            forge_problem?: string | null;
            /** @description What Naqsha has tried and failed to put right on its pull request, and now leaves to people. */
            needs_person?: string | null;
            /** @description Its pull request has yet to be opened. */
            awaits_pull_request?: boolean;
        };
        /** @description A person has sent a run a message, or has left it as a retry's note or a review's reason. */
        LoggedRunSteered: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "run_steered";
            run_id: components["schemas"]["RunId"];
            user_id: components["schemas"]["UserId"];
            /** Format: uint */
            number: number;
            text: string;
        };
        /** @description That message has gone to the run's model. */
        LoggedSteerHeard: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "steer_heard";
            run_id: components["schemas"]["RunId"];
            /** Format: uint */
            number: number;
        };
        /** @description The events before this one have been removed, after this many idle days. */
        LoggedLogExpired: {
            /**
             * Format: int64
             * @description Counts from 1 in commit order, without gaps.
             */
            seq: number;
            /** Format: date-time */
            at: string;
            /** @constant */
            type: "log_expired";
            /** Format: int32 */
            retention_days: number;
        };
        /** @description An event with its number and its time in the log of its space. */
        Logged: components["schemas"]["LoggedUserMessage"] | components["schemas"]["LoggedOutsideMessage"] | components["schemas"]["LoggedAgentMessage"] | components["schemas"]["LoggedNotice"] | components["schemas"]["LoggedToolCall"] | components["schemas"]["LoggedToolResult"] | components["schemas"]["LoggedFactsGiven"] | components["schemas"]["LoggedTodosChanged"] | components["schemas"]["LoggedModeChanged"] | components["schemas"]["LoggedSpaceChanged"] | components["schemas"]["LoggedRunStarted"] | components["schemas"]["LoggedRunRequeued"] | components["schemas"]["LoggedRunWaiting"] | components["schemas"]["LoggedApprovalOpenedPlan"] | components["schemas"]["LoggedApprovalOpenedPlanExit"] | components["schemas"]["LoggedApprovalOpenedToolCall"] | components["schemas"]["LoggedApprovalOpenedQuestion"] | components["schemas"]["LoggedApprovalOpenedStepReview"] | components["schemas"]["LoggedApprovalOpenedPolicy"] | components["schemas"]["LoggedApprovalSettledPending"] | components["schemas"]["LoggedApprovalSettledApproved"] | components["schemas"]["LoggedApprovalSettledRejected"] | components["schemas"]["LoggedApprovalSettledAnswered"] | components["schemas"]["LoggedApprovalSettledExpired"] | components["schemas"]["LoggedApprovalSettledWithdrawn"] | components["schemas"]["LoggedRunFinished"] | components["schemas"]["LoggedPlanChanged"] | components["schemas"]["LoggedDelegated"] | components["schemas"]["LoggedRepairAsked"] | components["schemas"]["LoggedStepAsked"] | components["schemas"]["LoggedStepChanged"] | components["schemas"]["LoggedEvidenceChanged"] | components["schemas"]["LoggedPullRequestChanged"] | components["schemas"]["LoggedRunSteered"] | components["schemas"]["LoggedSteerHeard"] | components["schemas"]["LoggedLogExpired"];
        AttachmentPage: {
            items: components["schemas"]["Attachment"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["AttachmentId"] | null;
        };
        Dispatched: {
            run_id: components["schemas"]["RunId"];
            space_id: components["schemas"]["SpaceId"];
        };
        ActiveRunPage: {
            items: components["schemas"]["ActiveRun"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["RunId"] | null;
        };
        ActiveRun: {
            id: components["schemas"]["RunId"];
            space_id: components["schemas"]["SpaceId"];
            space_title: string;
            /** @description The person whom it works for. */
            created_by: components["schemas"]["UserId"] | null;
            kind: components["schemas"]["RunKind"];
            status: components["schemas"]["RunStatus"];
            /** Format: int32 */
            attempt: number;
            /** @description Why it is queued or waiting. */
            waiting: components["schemas"]["Waiting"] | null;
        };
        DiffPage: {
            items: components["schemas"]["Diff"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["RepoId"] | null;
        };
        Diff: {
            repo_id: components["schemas"]["RepoId"];
            base: string;
            commit: string;
            files: components["schemas"]["FileChange"][];
            /** @description The changes in git's unified diff format. */
            patch: string;
            /** @description True if `files` or `patch` ends early. `git diff` of the two commits has it all. */
            is_cut: boolean;
        };
        FileChange: {
            path: string;
            /**
             * Format: uint64
             * @description How many lines were added. Both counts are null for a binary file.
             */
            added: number | null;
            /** Format: uint64 */
            removed: number | null;
        };
        PlanPage: {
            items: components["schemas"]["Plan"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        PlanFacts: {
            /** @description The facts that were given while it was planned. */
            planning: components["schemas"]["FactId"][];
            /** @description By the key of each step that was given any. */
            steps: {
                [key: string]: components["schemas"]["FactId"][];
            };
        };
        Comparison: {
            goal_changed: boolean;
            /** @description The nodes of the revision `to` in their order, and then the nodes that were removed. */
            nodes: components["schemas"]["NodeChange"][];
        };
        NodeChange: {
            key: string;
            change: components["schemas"]["Change"];
            /** @description The fields that differ, for a changed node. `plan.get` has each revision's text. */
            fields: string[];
        };
        Estimate: {
            /** Format: int32 */
            revision: number;
            basis: components["schemas"]["Basis"];
            /** @description Explains in words what the estimate is based on, with the figures that were used. */
            explanation: string;
            model: string | null;
            nodes: components["schemas"]["NodeEstimate"][];
            /** @description The cost of the whole plan. It is null if the model has no price. */
            cost_usd: components["schemas"]["Range"] | null;
            seconds: components["schemas"]["Range"];
            /** @description The keys of the longest chain of steps, in the order in which they run. */
            critical_path: string[];
        };
        /**
         * @description `history`: The estimate comes from this agent's past steps.
         * @enum {string}
         */
        Basis: "assumptions" | "history";
        NodeEstimate: {
            key: string;
            cost_usd: components["schemas"]["Range"] | null;
            seconds: components["schemas"]["Range"];
        };
        Range: {
            /** Format: double */
            low: number;
            /** Format: double */
            high: number;
        };
        OpenPullRequestPage: {
            items: components["schemas"]["OpenPullRequest"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["PullRequestId"] | null;
        };
        /** @description What has become of a branch on its repository's forge. */
        OpenPullRequest: {
            id: components["schemas"]["PullRequestId"];
            space_id: components["schemas"]["SpaceId"];
            /** @description Null for a turn's branch. */
            plan_id: components["schemas"]["PlanId"] | null;
            repo_id: components["schemas"]["RepoId"];
            branch: string;
            /** @description Its plan's goal, or else its conversation's title. */
            title: string;
            created_by: components["schemas"]["UserId"] | null;
            /**
             * Format: double
             * @description What its plan, or else its conversation's turns, have cost. Null if a model had no price.
             */
            cost_usd: number | null;
            pull_request?: components["schemas"]["PullRequest"] | null;
            /** @description Why its pull request cannot be opened or followed just now. */
            forge_problem?: string | null;
            /** @description What Naqsha has tried and failed to put right on its pull request, and now leaves to people. */
            needs_person?: string | null;
            /** @description Its pull request has yet to be opened. */
            awaits_pull_request?: boolean;
        };
        PullRequestId: string;
        Pipeline: {
            id: components["schemas"]["PipelineId"];
            name: string;
            /** Format: int32 */
            version: number;
            nodes: components["schemas"]["PipelineNode"][];
            /** @description The names that `pipeline.start` needs in its `input`. */
            inputs: string[];
            warnings: components["schemas"]["Warning"][];
            /** Format: date-time */
            saved_at: string;
        };
        /** @description Opens a conversation. */
        PipelineNodeMessagingCreateSpace: {
            /** @description Letters, digits, `_` and `-`. Placeholders name the node by it. */
            key: string;
            /** @description The keys of the nodes that it waits for. */
            dependsOn?: string[];
            /** @constant */
            type: "messaging.createSpace";
            config: components["schemas"]["CreateSpaceConfig"];
        };
        /** @description Gives an agent one turn. */
        PipelineNodePromptAgent: {
            /** @description Letters, digits, `_` and `-`. Placeholders name the node by it. */
            key: string;
            /** @description The keys of the nodes that it waits for. */
            dependsOn?: string[];
            /** @constant */
            type: "promptAgent";
            config: components["schemas"]["PromptAgentConfig"];
        };
        /** @description Gives a team one prompt. */
        PipelineNodeTeamDispatch: {
            /** @description Letters, digits, `_` and `-`. Placeholders name the node by it. */
            key: string;
            /** @description The keys of the nodes that it waits for. */
            dependsOn?: string[];
            /** @constant */
            type: "team.dispatch";
            config: components["schemas"]["DispatchTeamConfig"];
        };
        /** @description Records a meeting's decisions in memory. */
        PipelineNodeMeetingAddDecisions: {
            /** @description Letters, digits, `_` and `-`. Placeholders name the node by it. */
            key: string;
            /** @description The keys of the nodes that it waits for. */
            dependsOn?: string[];
            /** @constant */
            type: "meeting.addDecisions";
            config: components["schemas"]["AddDecisionsConfig"];
        };
        PipelineNode: components["schemas"]["PipelineNodeMessagingCreateSpace"] | components["schemas"]["PipelineNodePromptAgent"] | components["schemas"]["PipelineNodeTeamDispatch"] | components["schemas"]["PipelineNodeMeetingAddDecisions"];
        CreateSpaceConfig: {
            /** @description An agent's id or name. */
            agentId: string;
            title?: string | null;
            /** @description Repositories' ids or names. */
            repoIds?: string[];
            /** @description Only `mode` is read, and it is `review` if it is left out. */
            extras?: {
                [key: string]: unknown;
            };
        };
        PromptAgentConfig: {
            /** @description An agent's id or name. */
            agentId: string;
            prompt: string;
            /**
             * @description The space in which the agent is prompted, whose mode is not changed. Without one, the
             *     agent works in a hidden space, in review mode.
             */
            spaceId?: string | null;
            /** @description It is stored with the node, and has no effect. */
            extras?: {
                [key: string]: unknown;
            };
        };
        DispatchTeamConfig: {
            /** @description A team's id or name. */
            teamId: string;
            prompt: string;
            /** @description It is `"allParallel"` if it is left out. */
            dispatchMode?: components["schemas"]["DispatchMode"];
            /** @description Repositories' ids or names. */
            repoIds?: string[];
            /**
             * @description Only `mode` is read, and it is `agent` if it is left out, as for `run.dispatch`. A pipeline
             *     that a label, a mention or a webhook starts must name it.
             */
            extras?: {
                [key: string]: unknown;
            };
        };
        /**
         * @description Which members of a team get the prompt. It is unrelated to a conversation's mode.
         *
         *     `allParallel`: Every member gets the prompt, at the same time.
         *
         *     `manager`: Only the leader gets the prompt, and may delegate to the others.
         * @enum {string}
         */
        DispatchMode: "allParallel" | "manager";
        AddDecisionsConfig: {
            /** @description Recording the same meeting again replaces its decisions. */
            meetingId: string;
            title: string;
            /**
             * @description When the meeting was held, as an RFC 3339 time or a date. It is the start of the run if
             *     it is left out.
             */
            heldAt?: string | null;
            decisions: components["schemas"]["Decisions"];
            /** @description It is stored with the node, and has no effect. */
            extras?: {
                [key: string]: unknown;
            };
        };
        Decisions: string | string[];
        PipelinePage: {
            items: components["schemas"]["Pipeline"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["PipelineId"] | null;
        };
        PipelineRun: {
            id: components["schemas"]["PipelineRunId"];
            pipeline_id: components["schemas"]["PipelineId"];
            /** @description The name that the pipeline had when the run started. */
            name: string;
            /** Format: int32 */
            version: number;
            status: components["schemas"]["PipelineStatus"];
            progress: components["schemas"]["Progress"];
            /** @description For a run that a trigger has started, the person who saved the trigger. */
            started_by: components["schemas"]["UserId"];
            /** @description For such a run, who or what has set the trigger off. */
            triggered_by?: components["schemas"]["Principal"] | null;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            ended_at: string | null;
            input: {
                [key: string]: unknown;
            };
            nodes: components["schemas"]["RunningNode"][];
            /** @description The output of each node that has one, by the node's key. */
            outputs: {
                [key: string]: unknown;
            };
            /** @description True if the texts in `outputs` were cut to fit. */
            is_cut: boolean;
        };
        /**
         * @description `failed`: Nothing more can run. A retry resumes it.
         * @enum {string}
         */
        PipelineStatus: "running" | "completed" | "cancelled" | "failed";
        RunningNode: {
            key: string;
            type: components["schemas"]["NodeType"];
            dependsOn: string[];
            state: components["schemas"]["NodeState"];
            /** @description Why it failed. */
            error: string | null;
            /** @description The latest run of each agent that it has prompted. */
            runs: components["schemas"]["NodeRun"][];
        };
        /** @enum {string} */
        NodeType: "messaging.createSpace" | "promptAgent" | "team.dispatch" | "meeting.addDecisions";
        NodeRun: {
            run_id: components["schemas"]["RunId"];
            space_id: components["schemas"]["SpaceId"];
            agent_id: components["schemas"]["AgentId"];
            status: components["schemas"]["RunStatus"];
        };
        PipelineRunSummaryPage: {
            items: components["schemas"]["PipelineRunSummary"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["PipelineRunId"] | null;
        };
        PipelineRunSummary: {
            id: components["schemas"]["PipelineRunId"];
            pipeline_id: components["schemas"]["PipelineId"];
            /** @description The name that the pipeline had when the run started. */
            name: string;
            /** Format: int32 */
            version: number;
            status: components["schemas"]["PipelineStatus"];
            progress: components["schemas"]["Progress"];
            /** @description For a run that a trigger has started, the person who saved the trigger. */
            started_by: components["schemas"]["UserId"];
            /** @description For such a run, who or what has set the trigger off. */
            triggered_by?: components["schemas"]["Principal"] | null;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            ended_at: string | null;
        };
        ApprovalPage: {
            items: components["schemas"]["Approval"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["ApprovalId"] | null;
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "pending";
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalPlanExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalPlanWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan";
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            goal: string;
            /** Format: uint */
            steps: number;
            /** @description It changes a plan that has been approved. */
            is_amendment?: boolean;
            /** @constant */
            status: "withdrawn";
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanExitPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "pending";
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanExitApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanExitRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalPlanExitAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalPlanExitExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalPlanExitWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "plan_exit";
            summary: string | null;
            /** @constant */
            status: "withdrawn";
        };
        /** @description `why` names the guardrail that held the call. */
        ApprovalToolCallPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "pending";
        };
        /** @description `why` names the guardrail that held the call. */
        ApprovalToolCallApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description `why` names the guardrail that held the call. */
        ApprovalToolCallRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description `why` names the guardrail that held the call. */
        ApprovalToolCallAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalToolCallExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalToolCallWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "tool_call";
            tool: string;
            arguments: unknown;
            why: string;
            /** @constant */
            status: "withdrawn";
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalQuestionPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "pending";
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalQuestionApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalQuestionRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description What a request asks a person to decide or answer. */
        ApprovalQuestionAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalQuestionExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalQuestionWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "question";
            questions: components["schemas"]["Question"][];
            /** @constant */
            status: "withdrawn";
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        ApprovalStepReviewPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "pending";
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        ApprovalStepReviewApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        ApprovalStepReviewRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /**
         * @description The work is the diff of the request's run. A rejection with a reason sends the step back to
         *     work, and one without fails it.
         */
        ApprovalStepReviewAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalStepReviewExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalStepReviewWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "step_review";
            plan_id: components["schemas"]["PlanId"];
            key: string;
            title: string;
            /** @constant */
            status: "withdrawn";
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        ApprovalPolicyPending: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "pending";
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        ApprovalPolicyApproved: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "approved";
            decided_by: components["schemas"]["UserId"];
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        ApprovalPolicyRejected: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "rejected";
            decided_by: components["schemas"]["UserId"];
            reason: string | null;
        };
        /** @description No run waits for it. It is withdrawn if the policy changes in another way. */
        ApprovalPolicyAnswered: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "answered";
            decided_by: components["schemas"]["UserId"];
            answers: components["schemas"]["Answer"][];
        };
        /** @description Nobody decided in time, which counts as a refusal. */
        ApprovalPolicyExpired: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "expired";
        };
        /**
         * @description The request no longer matters, because its run ended, its plan was revised, or the mode
         *     changed.
         */
        ApprovalPolicyWithdrawn: {
            id: components["schemas"]["ApprovalId"];
            /**
             * Format: int64
             * @description A counter for the whole workspace, which rises whenever any of its requests changes.
             */
            seq: number;
            /** @description Its digits are all zeros for a request about a policy that was made over MCP. */
            space_id: components["schemas"]["SpaceId"];
            /** @description The run that asked. It is null for a plan, and for a request over MCP. */
            run_id: components["schemas"]["RunId"] | null;
            /**
             * @description The people who prompted, submitted or edited what is asked for. Where a second person is
             *     required, none of them may approve it.
             */
            authors: components["schemas"]["UserId"][];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: date-time
             * @description When the request expires. It is null for a plan, a review or a policy, which never does.
             */
            expires_at: string | null;
            /** Format: date-time */
            settled_at: string | null;
            /** @constant */
            kind: "policy";
            policy_id: components["schemas"]["PolicyId"];
            change: components["schemas"]["PolicyChange"];
            domain: string;
            rule: string;
            paths: string[];
            check: string | null;
            source_url: string | null;
            /** @description For a retirement: the rule of the policy that is to take its place. */
            successor: string | null;
            /** @constant */
            status: "withdrawn";
        };
        /** @description What a request asks a person to decide or answer. */
        Approval: components["schemas"]["ApprovalPlanPending"] | components["schemas"]["ApprovalPlanApproved"] | components["schemas"]["ApprovalPlanRejected"] | components["schemas"]["ApprovalPlanAnswered"] | components["schemas"]["ApprovalPlanExpired"] | components["schemas"]["ApprovalPlanWithdrawn"] | components["schemas"]["ApprovalPlanExitPending"] | components["schemas"]["ApprovalPlanExitApproved"] | components["schemas"]["ApprovalPlanExitRejected"] | components["schemas"]["ApprovalPlanExitAnswered"] | components["schemas"]["ApprovalPlanExitExpired"] | components["schemas"]["ApprovalPlanExitWithdrawn"] | components["schemas"]["ApprovalToolCallPending"] | components["schemas"]["ApprovalToolCallApproved"] | components["schemas"]["ApprovalToolCallRejected"] | components["schemas"]["ApprovalToolCallAnswered"] | components["schemas"]["ApprovalToolCallExpired"] | components["schemas"]["ApprovalToolCallWithdrawn"] | components["schemas"]["ApprovalQuestionPending"] | components["schemas"]["ApprovalQuestionApproved"] | components["schemas"]["ApprovalQuestionRejected"] | components["schemas"]["ApprovalQuestionAnswered"] | components["schemas"]["ApprovalQuestionExpired"] | components["schemas"]["ApprovalQuestionWithdrawn"] | components["schemas"]["ApprovalStepReviewPending"] | components["schemas"]["ApprovalStepReviewApproved"] | components["schemas"]["ApprovalStepReviewRejected"] | components["schemas"]["ApprovalStepReviewAnswered"] | components["schemas"]["ApprovalStepReviewExpired"] | components["schemas"]["ApprovalStepReviewWithdrawn"] | components["schemas"]["ApprovalPolicyPending"] | components["schemas"]["ApprovalPolicyApproved"] | components["schemas"]["ApprovalPolicyRejected"] | components["schemas"]["ApprovalPolicyAnswered"] | components["schemas"]["ApprovalPolicyExpired"] | components["schemas"]["ApprovalPolicyWithdrawn"];
        MemoryStatus: {
            model: string | null;
            state: components["schemas"]["ModelState"];
            /**
             * Format: float
             * @description How much of the model has been downloaded, from 0 to 1, while it is being installed.
             */
            progress: number | null;
            /** @description What is wrong with the model or with the index. */
            error: string | null;
            /**
             * Format: int64
             * @description How many facts cannot be found by meaning yet.
             */
            pending: number;
            /**
             * Format: int64
             * @description How many facts are not superseded.
             */
            facts: number;
            /** Format: int64 */
            active_policies: number;
            /**
             * Format: int64
             * @description How many requests about policies wait for a person.
             */
            policy_requests: number;
            /**
             * Format: int64
             * @description It changes whenever the workspace's facts, policies or notes do.
             */
            version: number;
        };
        /** @enum {string} */
        ModelState: "off" | "installing" | "ready" | "failed";
        Installing: {
            model: string;
        };
        Hits: {
            /** @description The hits, with the best first. */
            items: components["schemas"]["Hit"][];
            /** @description If semantic search could not be used, or did not cover every fact, this says why. */
            notice: string | null;
        };
        Hit: {
            id: components["schemas"]["FactId"];
            domain: string;
            topic: string;
            content: string;
            /** Format: double */
            confidence: number;
            /** @description The repository that the fact is about. It is null for a fact of the whole workspace. */
            repo_id: components["schemas"]["RepoId"] | null;
            author: components["schemas"]["Author"];
            /** Format: date-time */
            observed_at: string;
            /** Format: date-time */
            created_at: string;
            /**
             * Format: int32
             * @description The version rises with every change.
             */
            version: number;
            /**
             * Format: int32
             * @description How many times the same content was written again.
             */
            reinforcements: number;
            /** Format: date-time */
            superseded_at: string | null;
            superseded_by: components["schemas"]["FactId"] | null;
            /** @description The code that it is about. */
            sources: components["schemas"]["FactSource"][];
            /** @description One of its sources is stale, so it may no longer be true. It ranks lower in every search. */
            stale: boolean;
            /** @description One of its sources is work that the base branch does not have yet. */
            unmerged: boolean;
            /**
             * Format: float
             * @description The sum of the four parts in `voices`.
             */
            score: number;
            voices: components["schemas"]["Voices"];
        };
        /** @description Who wrote something: a person, or an agent in a run. */
        Author: {
            user_id?: components["schemas"]["UserId"] | null;
            agent_id?: components["schemas"]["AgentId"] | null;
            run_id?: components["schemas"]["RunId"] | null;
        };
        /** @description A file or a folder of the fact's repository, pinned to its content. */
        FactSource: {
            path: string;
            /** @description Git's id for the content that the fact was written about. */
            object: string;
            /** @description Set until that content, or the pull request that has it, reaches the base branch. */
            unmerged?: components["schemas"]["UnmergedWork"] | null;
            stale?: components["schemas"]["Staleness"] | null;
        };
        UnmergedWork: {
            /** @description The run in whose checkout it was. */
            run_id: components["schemas"]["RunId"];
            /** @description Git's id for what the base branch had at that path. It is null for a new file. */
            base_object?: string | null;
        };
        /**
         * @description Why a source no longer vouches for its fact.
         *
         *     `changed`: The base branch has other content there.
         *
         *     `removed`: The base branch no longer has it.
         *
         *     `abandoned`: It was unmerged work, whose pull request has been closed or whose plan has been cancelled.
         * @enum {string}
         */
        Staleness: "changed" | "removed" | "abandoned";
        Voices: {
            /** Format: float */
            lexical: number;
            /** Format: float */
            semantic: number;
            /** Format: float */
            temporal: number;
            /** Format: float */
            graph: number;
        };
        RecordPage: {
            items: components["schemas"]["Record"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        RecordFact: {
            /** @constant */
            type: "fact";
            id?: components["schemas"]["FactId"] | null;
            domain: string;
            topic: string;
            content: string;
            /**
             * Format: double
             * @description A number from 0 to 1.
             */
            confidence?: number | null;
            /** @description A repository's name or id. */
            repo?: string | null;
            author?: components["schemas"]["Author"] | null;
            /** Format: date-time */
            observed_at?: string | null;
            /** Format: date-time */
            created_at?: string | null;
            /** Format: int32 */
            reinforcements?: number | null;
            /** Format: date-time */
            superseded_at?: string | null;
            superseded_by?: components["schemas"]["FactId"] | null;
            /** @description As an export has written them. */
            sources?: components["schemas"]["FactSource"][];
        };
        RecordPolicy: {
            /** @constant */
            type: "policy";
            id?: components["schemas"]["PolicyId"] | null;
            domain: string;
            rule: string;
            /** @description Whether the policy is active. It is true if it is left out. */
            active?: boolean | null;
            author?: components["schemas"]["Author"] | null;
            /** Format: date-time */
            created_at?: string | null;
            /** Format: date-time */
            superseded_at?: string | null;
            superseded_by?: components["schemas"]["PolicyId"] | null;
            retired_by?: components["schemas"]["Author"] | null;
            paths?: string[];
            /** @description A repository's name or id. */
            repo?: string | null;
            check?: string | null;
            /** @description Whether the check runs. Turning it on needs the scope `approve`. */
            check_active?: boolean;
            source_url?: string | null;
        };
        /** @description Gives an agent role one permission on one domain. */
        RecordGrant: {
            /** @constant */
            type: "grant";
            /** @description An agent with no role has the role `general`. */
            role: string;
            /** @description The domain need not exist yet. `*` stands for every domain that has no grant of its own. */
            domain: string;
            permission: components["schemas"]["Permission"];
        };
        RecordNotes: {
            /** @constant */
            type: "notes";
            /**
             * @description The agent's name. It is used to find the agent if this workspace has none with
             *     `agent_id`.
             */
            agent: string;
            agent_id?: components["schemas"]["AgentId"] | null;
            content: string;
        };
        /** @description Ties a fact to the meeting that decided it. */
        RecordDecision: {
            /** @constant */
            type: "decision";
            meeting_id: string;
            fact_id: components["schemas"]["FactId"];
            /** @description A hash of the decision as it was recorded. */
            digest: string;
        };
        Record: components["schemas"]["RecordFact"] | components["schemas"]["RecordPolicy"] | components["schemas"]["RecordGrant"] | components["schemas"]["RecordNotes"] | components["schemas"]["RecordDecision"];
        /** @enum {string} */
        Permission: "none" | "read" | "write";
        Staged: {
            import_id: components["schemas"]["ImportId"];
        };
        ImportId: string;
        ImportDone: {
            /** Format: uint32 */
            records: number;
        };
        DomainPage: {
            items: components["schemas"]["Domain"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Domain: {
            name: string;
            /**
             * Format: int64
             * @description How many of its facts are not superseded.
             */
            facts: number;
            /**
             * Format: int64
             * @description How many of its policies are active.
             */
            policies: number;
        };
        TopicPage: {
            items: components["schemas"]["Topic"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Topic: {
            name: string;
            /** Format: int64 */
            facts: number;
        };
        Imported: {
            /** @description The id of each fact, in the order of the request. */
            ids: components["schemas"]["FactId"][];
        };
        FactPage: {
            items: components["schemas"]["Fact"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Fact: {
            id: components["schemas"]["FactId"];
            domain: string;
            topic: string;
            content: string;
            /** Format: double */
            confidence: number;
            /** @description The repository that the fact is about. It is null for a fact of the whole workspace. */
            repo_id: components["schemas"]["RepoId"] | null;
            author: components["schemas"]["Author"];
            /** Format: date-time */
            observed_at: string;
            /** Format: date-time */
            created_at: string;
            /**
             * Format: int32
             * @description The version rises with every change.
             */
            version: number;
            /**
             * Format: int32
             * @description How many times the same content was written again.
             */
            reinforcements: number;
            /** Format: date-time */
            superseded_at: string | null;
            superseded_by: components["schemas"]["FactId"] | null;
            /** @description The code that it is about. */
            sources: components["schemas"]["FactSource"][];
            /** @description One of its sources is stale, so it may no longer be true. It ranks lower in every search. */
            stale: boolean;
            /** @description One of its sources is work that the base branch does not have yet. */
            unmerged: boolean;
        };
        MeetingRecorded: {
            /** @description The id of each decision's fact, in the order of the request. */
            fact_ids: components["schemas"]["FactId"][];
        };
        PolicyPage: {
            items: components["schemas"]["Policy"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: components["schemas"]["PolicyId"] | null;
        };
        Policy: {
            id: components["schemas"]["PolicyId"];
            domain: string;
            rule: string;
            active: boolean;
            author: components["schemas"]["Author"];
            /** Format: date-time */
            created_at: string;
            /**
             * Format: int32
             * @description The version rises with every change.
             */
            version: number;
            /** Format: date-time */
            superseded_at: string | null;
            superseded_by: components["schemas"]["PolicyId"] | null;
            /** @description Who has superseded it, if that is known. */
            retired_by: components["schemas"]["Author"] | null;
            /** @description The files and folders that it is about. With none, its check is for every change. */
            paths: string[];
            /** @description The one repository that its paths and its check are for. Null stands for each. */
            repo_id: components["schemas"]["RepoId"] | null;
            /** @description A shell command that must exit 0 for work that changes its paths. */
            check: string | null;
            /** @description A person has let the check run. It does so while the policy is active. */
            check_active: boolean;
            /** @description The review thread that has led to it. */
            source_url: string | null;
            /** @description What waits for a person in the list of requests. */
            requests: components["schemas"]["PolicyRequest"][];
        };
        PolicyRequest: {
            approval_id: components["schemas"]["ApprovalId"];
            change: components["schemas"]["PolicyChange"];
        };
        Grant: {
            role: string;
            domain: string;
            permission: components["schemas"]["Permission"];
        };
        GrantPage: {
            items: components["schemas"]["Grant"][];
            /** @description Pass this as `after` for the next page. Null on the last one. */
            next: string | null;
        };
        Notes: {
            content: string;
            /** Format: int32 */
            version: number;
        };
        /** @description One frame of a stream. */
        Frame: components["schemas"]["Logged"] | components["schemas"]["Delta"];
        /** @description Text that a model is still writing. It is not stored, and it has no `seq`. */
        Delta: {
            run_id: components["schemas"]["RunId"];
            /** Format: int32 */
            attempt: number;
            /**
             * Format: uint
             * @description Where `text` goes in the message, in bytes of UTF-8. The client must discard what it
             *     holds from there on, which happens when a model call is tried again.
             */
            offset: number;
            text: string;
            /** @constant */
            type: "delta";
        };
        /** @description Creates a workspace. */
        CreateWorkspace: {
            name: string;
        };
        /** @description Renames the workspace, to a name that no other has. */
        UpdateWorkspace: {
            name: string;
        };
        /** @description Deletes a workspace that has no work under way, with all that it holds but its audit log. */
        DeleteWorkspace: {
            workspace_id: components["schemas"]["WorkspaceId"];
        };
        /** @description Lists the workspaces that the caller can enter, oldest first. */
        ListWorkspaces: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["WorkspaceId"] | null;
        };
        /**
         * Format: uint32
         * @description The most items that a page may hold: 1,000 if it is left out or is greater. A page of large
         *     items holds fewer.
         */
        Limit: number | null;
        /** @description Reads who is calling, and what they may do. */
        GetPerson: Record<string, never>;
        /** @description Lists who changed what in every workspace, and who signed in, newest first. */
        ListServerAudit: components["schemas"]["ListAudit"];
        /** @description Lists who changed what in the workspace, newest first. */
        ListAudit: {
            user_id?: components["schemas"]["UserId"] | null;
            /** @description An operation's name, or its start, such as `plan.` or `memory_`. */
            operation?: string | null;
            /** @description Only entries whose details hold this id, such as a plan's. */
            about?: string | null;
            /** Format: date-time */
            since?: string | null;
            /**
             * Format: date-time
             * @description Entries from this time on are left out.
             */
            until?: string | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["AuditId"] | null;
        };
        /** @description Adds a person to the workspace. */
        AddMember: {
            name: string;
            role: components["schemas"]["Role"];
        };
        /** @description Lists the workspace's members, oldest first. */
        ListMembers: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["UserId"] | null;
        };
        /**
         * @description Changes the role of someone who was added with `member.add`. An admin who is demoted loses the
         *     tokens that they made for others.
         */
        UpdateMember: {
            user_id: components["schemas"]["UserId"];
            role: components["schemas"]["Role"];
        };
        /**
         * @description Removes a person, revokes their tokens here and those that they made for others, and ends
         *     their streams. Someone whose role comes from a group is back with their next sign-in, if
         *     they are still in that group.
         */
        RemoveMember: {
            user_id: components["schemas"]["UserId"];
        };
        /**
         * @description Gives a role to everyone in a group of the identity provider. A person in several groups has
         *     the highest of their roles.
         */
        SetGroup: {
            group: string;
            role: components["schemas"]["Role"];
        };
        /** @description Lists the groups that have a role here, by name. */
        ListGroups: {
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Takes a group's role away. */
        RemoveGroup: {
            group: string;
        };
        /**
         * @description Creates a bearer token for this workspace. It cannot have a scope that the calling token
         *     lacks, or expire later than that token.
         */
        CreateToken: {
            /**
             * @description Whose token it is, if not the caller's. Only an admin may name another person, and
             *     never one who signs in through the identity provider.
             */
            user_id?: components["schemas"]["UserId"] | null;
            scopes: components["schemas"]["Scope"][];
            /**
             * @description It then uses memory only over MCP, with the grants of this agent role. Only an admin may choose one;
             *     otherwise it has the role of the calling token.
             */
            agent_role?: string | null;
            /**
             * Format: date-time
             * @description When the token expires. If it is left out, that is as late as is allowed.
             */
            expires_at?: string | null;
            /** @description What it is for, such as `laptop` or `nightly build`. */
            label?: string | null;
        };
        /** @description Lists the caller's tokens, or everyone's for an admin, oldest first. */
        ListTokens: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["TokenId"] | null;
        };
        /** @description Revokes a token. Only an admin may revoke another person's. */
        RevokeToken: {
            token_id: components["schemas"]["TokenId"];
        };
        /** @description Reads which models there are, and asks one runner how it confines commands. */
        GetDiagnostics: Record<string, never>;
        /** @description Pauses every workspace's runs, or lets them go on. Runs return to the queue with their work kept. */
        PauseServer: {
            paused: boolean;
        };
        /**
         * @description Changes those of a workspace's ceilings that are given. A setting above its new ceiling is
         *     lowered to it, and stays there if the ceiling is lifted.
         */
        SetQuota: {
            workspace_id: components["schemas"]["WorkspaceId"];
            /**
             * Format: int32
             * @description Null lifts the ceiling.
             */
            max_parallel_steps?: number | null;
            /**
             * Format: double
             * @description Null lifts the ceiling.
             */
            max_monthly_cost_usd?: number | null;
            paused?: boolean | null;
        };
        /** @description Lists the runs of all workspaces that have not ended, oldest first. */
        ListServerRuns: {
            workspace_id?: components["schemas"]["WorkspaceId"] | null;
            pool?: components["schemas"]["Pool"] | null;
            /** @description Only those that this runner holds. */
            runner?: string | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["RunId"] | null;
        };
        /** @description Lists the runners that have reported in the last ten minutes, by name. */
        ListRunners: {
            pool?: components["schemas"]["Pool"] | null;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Has a runner finish the runs that it holds, and take no more. */
        CordonRunner: {
            name: string;
        };
        /** @description Has a runner hand its runs back with their work kept, and take no more. */
        DrainRunner: {
            name: string;
        };
        /** @description Lets a cordoned or drained runner take runs again. */
        UncordonRunner: {
            name: string;
        };
        /** @description Changes the settings that are given, and leaves the others. */
        Configure: {
            /**
             * Format: int32
             * @description The `version` of the settings that the change was made on. If there is a newer one, it gets 409.
             */
            version?: number | null;
            /**
             * Format: int32
             * @description How many steps may run at once across the workspace, from 1 to 10,000.
             */
            max_parallel_steps?: number | null;
            /**
             * Format: int32
             * @description How many steps of one plan may run at once, from 1 to 10,000.
             */
            max_parallel_steps_per_plan?: number | null;
            /**
             * Format: uint
             * @description How long a chain of delegations may be, from 0 to 10. With 0, agents cannot delegate.
             */
            max_delegation_depth?: number | null;
            /**
             * Format: double
             * @description The most that the workspace may spend in a calendar month. Null removes the cap.
             */
            max_monthly_cost_usd?: number | null;
            /** @description The price of each model, by its name. This replaces all the stored prices. */
            prices?: {
                [key: string]: components["schemas"]["Price"];
            } | null;
            strict_memory?: boolean | null;
            require_second_person?: boolean | null;
            /** @description This replaces all the stored guardrails. There may be at most 200. */
            guardrails?: components["schemas"]["Guardrail"][] | null;
            unlisted_commands?: components["schemas"]["Verdict"] | null;
            paused?: boolean | null;
            /**
             * Format: int32
             * @description How many days an idle conversation is kept, from 1 to 36,500. With null, only the
             *     operator's limit applies.
             */
            retention_days?: number | null;
        };
        /** @description Reads the workspace's settings. */
        GetSettings: Record<string, never>;
        /** @description Reads what the workspace has spent in one calendar month, in UTC. */
        GetSpending: {
            /** @description A month such as `2027-01`. It is the present one if it is left out. */
            month?: string | null;
            /** @description Has the total broken down in `lines`. */
            by?: components["schemas"]["Breakdown"] | null;
        };
        /**
         * @description `person`: Who sent the message, approved the plan or started the pipeline.
         * @enum {string}
         */
        Breakdown: "agent" | "model" | "person";
        /** @description Reads the events of all of the workspace's spaces in the order of their commits, oldest first. */
        ListWorkspaceEvents: {
            /**
             * Format: int64
             * @description The `seq` of the last event that the caller has.
             */
            after?: number | null;
            /** @description Gives only this many of the latest events, oldest first. It is refused together with `after`. */
            last?: components["schemas"]["Limit"] | null;
            limit?: components["schemas"]["Limit"];
        };
        /** @description Creates an agent, with a name that no other has. */
        CreateAgent: {
            name: string;
            /** @description What the agent is for, such as `backend engineer`. It is told this. */
            role?: string | null;
            adapter?: components["schemas"]["Adapter"] | null;
            /** @description A model name that the operator has configured. The default model if it is left out. */
            model?: string | null;
            /** @description What it is told in every prompt, after its name and role. */
            instructions?: string | null;
        };
        /** @description Changes what is given of an agent, for the runs that start from now on. Null removes a value. */
        UpdateAgent: {
            agent_id: components["schemas"]["AgentId"];
            name?: string | null;
            role?: string | null;
            model?: string | null;
            instructions?: string | null;
        };
        /** @description Removes an agent that nothing uses, and deletes its notes. Its conversations can still be read. */
        RemoveAgent: {
            agent_id: components["schemas"]["AgentId"];
        };
        /** @description Lists the workspace's agents, oldest first. */
        ListAgents: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["AgentId"] | null;
        };
        /** @description Creates a team, or changes the one that has this name. */
        SaveTeam: {
            name: string;
            leader_id: components["schemas"]["AgentId"];
            /**
             * @description A team has at most 16 members, counting the leader, who is a member even if this list
             *     leaves them out.
             */
            member_ids?: components["schemas"]["AgentId"][];
        };
        /** @description Lists the workspace's teams, oldest first. */
        ListTeams: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["TeamId"] | null;
        };
        /** @description Deletes a team. A node that names it fails from then on. */
        DeleteTeam: {
            team_id: components["schemas"]["TeamId"];
        };
        /**
         * @description Adds a git repository from a place that the operator allows. A runner tries it first, and it is
         *     refused if its host says that it or its base branch does not exist.
         */
        AddRepo: {
            /** @description What tools and plans call it: letters, digits, `.`, `_` and `-`. */
            name: string;
            url: string;
            /** @description Where work starts from. The repository's `HEAD` if it is left out. It is never written. */
            base_branch?: string | null;
            /** @description A shell command that prepares a checkout, such as `npm ci`. It may use the network. */
            setup?: string | null;
            /** @description The runners that work on it: one of the pools that the operator has configured. */
            pool?: components["schemas"]["Pool"] | null;
            /** @description Variables for the setup, commands and checks. Everyone in the workspace can read them. */
            env?: {
                [key: string]: string;
            } | null;
            /** @description The names of secrets that only a setup on the base branch gets, as variables. */
            secrets?: string[] | null;
            /** @description The names of secrets that every command gets, an agent's too. */
            command_secrets?: string[] | null;
            /** @description The hosts that commands and checks may connect to. */
            allowed_hosts?: string[] | null;
            /**
             * @description Globs of the files on which the setup depends. If it is empty, those are the manifests, the
             *     lock files and the files that the setup names, and before a check also the sources that it has read.
             */
            setup_inputs?: string[] | null;
            /** @description With false, submodules are left empty. It is true for a new repository. */
            fetch_submodules?: boolean | null;
            /** @description With false, Git LFS files are left as pointers. It is true for a new repository. */
            fetch_lfs?: boolean | null;
            /** @description The name on delivered commits. For this and the five below, null means the runner's setting. */
            git_name?: string | null;
            /** @description The email address on delivered commits. */
            git_email?: string | null;
            /** @description The name of a secret that holds the private SSH or OpenPGP key with which commits are signed. */
            signing_secret?: string | null;
            /** @description The name of a new branch, with `{id}`, `{short_id}` or `{slug}` in it. */
            branch_template?: string | null;
            /** @description A commit's message, from `{title}`, `{summary}` and `{key}`. Trailers follow it. */
            message_template?: string | null;
            /**
             * Format: uint32
             * @description The size past which a file is delivered only if a person lets it pass.
             */
            max_file_mb?: number | null;
            /** @description Where each delivered branch gets a pull request. With null, none does. */
            forge?: components["schemas"]["Forge"] | null;
        };
        /**
         * @description Changes the settings of a repository that are given, for the runs that start from now on. Its
         *     name, URL and base branch cannot change while it has work under way.
         */
        UpdateRepo: {
            repo_id: components["schemas"]["RepoId"];
            name?: string | null;
            url?: string | null;
            /** @description With null, work starts from the repository's `HEAD`. */
            base_branch?: string | null;
            /** @description The shell command that prepares a checkout. Null removes it. */
            setup?: string | null;
            /**
             * @description The pool of runners. With null, a run uses the pool of its space's other repositories,
             *     or else `default`.
             */
            pool?: components["schemas"]["Pool"] | null;
            /** @description Variables for the setup, commands and checks. Everyone in the workspace can read them. */
            env?: {
                [key: string]: string;
            } | null;
            /** @description The names of secrets that only a setup on the base branch gets, as variables. */
            secrets?: string[] | null;
            /** @description The names of secrets that every command gets, an agent's too. */
            command_secrets?: string[] | null;
            /** @description The hosts that commands and checks may connect to. */
            allowed_hosts?: string[] | null;
            /**
             * @description Globs of the files on which the setup depends. If it is empty, those are the manifests, the
             *     lock files and the files that the setup names, and before a check also the sources that it has read.
             */
            setup_inputs?: string[] | null;
            /** @description With false, submodules are left empty. It is true for a new repository. */
            fetch_submodules?: boolean | null;
            /** @description With false, Git LFS files are left as pointers. It is true for a new repository. */
            fetch_lfs?: boolean | null;
            /** @description The name on delivered commits. For this and the five below, null means the runner's setting. */
            git_name?: string | null;
            /** @description The email address on delivered commits. */
            git_email?: string | null;
            /** @description The name of a secret that holds the private SSH or OpenPGP key with which commits are signed. */
            signing_secret?: string | null;
            /** @description The name of a new branch, with `{id}`, `{short_id}` or `{slug}` in it. */
            branch_template?: string | null;
            /** @description A commit's message, from `{title}`, `{summary}` and `{key}`. Trailers follow it. */
            message_template?: string | null;
            /**
             * Format: uint32
             * @description The size past which a file is delivered only if a person lets it pass.
             */
            max_file_mb?: number | null;
            /** @description Where each delivered branch gets a pull request. With null, none does. */
            forge?: components["schemas"]["Forge"] | null;
        };
        /**
         * @description Removes a repository that nothing uses, and deletes the facts and policies that are about it
         *     alone. Its conversations can still be read, and its remote is not touched.
         */
        RemoveRepo: {
            repo_id: components["schemas"]["RepoId"];
        };
        /** @description Lists the workspace's repositories, oldest first. */
        ListRepos: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["RepoId"] | null;
        };
        /** @description Stores a secret, or replaces the value of the one that has this name. */
        SetSecret: {
            /** @description Letters, digits, `.`, `_` and `-`. A repository's commands get it as a variable of this name. */
            name: string;
            /** @description At least 6 bytes, since a shorter one could not be masked in output. */
            value: string;
        };
        /** @description Lists the workspace's secrets by name, without their values. */
        ListSecrets: {
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Deletes a secret that no repository, MCP server, trigger or channel uses. */
        DeleteSecret: {
            name: string;
        };
        /**
         * @description Adds an MCP server, or replaces all the settings of the one that has this name. It reads the
         *     server's tools, and approves each marked one as it is now.
         */
        SaveMcpServer: {
            /** @description Up to 32 letters, digits and `-`, with single `_` between them. */
            name: string;
            /** @description Its streamable HTTP endpoint. */
            url: string;
            /** @description The tools that agents may use, by the server's names for them. */
            tools?: {
                [key: string]: components["schemas"]["Mark"];
            };
            /** @description The workspace's secret that is sent as a bearer token. */
            secret?: string | null;
            /** @description Sends the secret as it is in this header, and not as a bearer token. */
            secret_header?: string | null;
            /** @description The agents that get its tools. All of them if it is left out. */
            agent_ids?: components["schemas"]["AgentId"][] | null;
            /**
             * Format: uint16
             * @description How long one call may take, from 1 to 600. It is 60 if it is left out.
             */
            timeout_seconds?: number | null;
            /**
             * @description For each tool that a person has read, the `digest` of what they read. Such a tool is approved
             *     only if it is still the same.
             */
            reviewed?: {
                [key: string]: string;
            };
            /** @description With true, a name that is taken is refused. */
            is_new?: boolean;
        };
        /** @description Lists the workspace's MCP servers by name. */
        ListMcpServers: {
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Lists an MCP server's tools by name, as they were when it was last read. */
        ListMcpTools: {
            name: string;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Reads an MCP server's tools again. It approves none that has changed. */
        RefreshMcpServer: {
            name: string;
        };
        /** @description Removes an MCP server. A run that still has its tools gets an error from them. */
        DeleteMcpServer: {
            name: string;
        };
        /** @description Stores a trigger, or replaces the one that has this name. It acts only on what happens from then on. */
        SaveTrigger: {
            name: string;
            on: components["schemas"]["Occasion"];
            starts: components["schemas"]["Launch"];
            /** @description It is true if it is left out. */
            enabled?: boolean | null;
        };
        /** @description Lists the workspace's triggers, oldest first. */
        ListTriggers: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["TriggerId"] | null;
        };
        /** @description Deletes a trigger. What it has started goes on. */
        DeleteTrigger: {
            trigger_id: components["schemas"]["TriggerId"];
        };
        /** @description Lists the times that a trigger has been set off, newest first. */
        ListFirings: {
            trigger_id: components["schemas"]["TriggerId"];
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["FiringId"] | null;
        };
        /** @description Stores a channel for notifications, or replaces the one that has this name. */
        SaveChannel: {
            name: string;
            to: components["schemas"]["Destination"];
            /** @description It gets all of them if this is left out. */
            topics?: components["schemas"]["ChannelTopic"][] | null;
            /** @description It is true if it is left out. */
            enabled?: boolean | null;
        };
        /** @description Lists the workspace's channels for notifications, oldest first. */
        ListChannels: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["ChannelId"] | null;
        };
        /** @description Deletes a channel, with its notifications. */
        DeleteChannel: {
            channel_id: components["schemas"]["ChannelId"];
        };
        /** @description Queues a notification of the type `channel.test`, which gets one try. */
        TestChannel: {
            channel_id: components["schemas"]["ChannelId"];
        };
        /** @description Lists notifications, newest first. With `status: dead`, those are the dead letters. */
        ListNotifications: {
            channel_id?: components["schemas"]["ChannelId"] | null;
            status?: components["schemas"]["NotificationStatus"] | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["NotificationId"] | null;
        };
        /** @description Sends a channel's notifications that have not been sent again, now. */
        RetryNotifications: {
            channel_id: components["schemas"]["ChannelId"];
            /** @description Only this one. */
            notification_id?: components["schemas"]["NotificationId"] | null;
        };
        /** @description Starts a conversation with an agent. */
        CreateSpace: {
            agent_id: components["schemas"]["AgentId"];
            title?: string | null;
            /** @description `agent` if it is left out, or `plan` where a second person is required. */
            mode?: components["schemas"]["Mode"] | null;
            repo_ids?: components["schemas"]["RepoId"][] | null;
            /** @description The author of the commits that it delivers, where neither the repository nor the server names one. */
            git_author?: components["schemas"]["GitIdentity"] | null;
        };
        /** @description A person, as git knows them. */
        GitIdentity: {
            name: string;
            email: string;
        };
        /** @description Reads a space. */
        GetSpace: {
            space_id: components["schemas"]["SpaceId"];
        };
        /** @description Lists the workspace's spaces, newest first. Those of one-shot dispatches are left out. */
        ListSpaces: {
            /** @description With true it lists the archived spaces, which are otherwise left out. */
            archived?: boolean;
            /** @description Words of its title or of its goal, in any order. Each matches the start of a word, in any case. */
            query?: string | null;
            created_by?: components["schemas"]["UserId"] | null;
            status?: (components["schemas"]["SpaceStatus"] | components["schemas"]["SpaceStatus"][]) | null;
            repo_id?: components["schemas"]["RepoId"] | null;
            /** @description `created` if it is left out. */
            sort?: components["schemas"]["Sort"] | null;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /**
         * @description The order of a list. Both put the newest first.
         *
         *     `updated`: By `updated_at`. Later pages keep the order that things had at the first, for an hour.
         * @enum {string}
         */
        Sort: "created" | "updated";
        /**
         * @description Reads what is under way in a space, as of one moment. With the end of its log and its stream from
         *     `seq` on, a page can show it without reading the whole log.
         */
        GetSpaceState: {
            space_id: components["schemas"]["SpaceId"];
        };
        /** @description Renames a space, or archives it. An archived space is only left out of `space.list`. */
        UpdateSpace: {
            space_id: components["schemas"]["SpaceId"];
            title?: string | null;
            archived?: boolean | null;
        };
        /**
         * @description Deletes a space that has no work under way, with its messages, runs, plans and undelivered
         *     edits. It needs an admin, unless nobody else has taken part.
         */
        DeleteSpace: {
            space_id: components["schemas"]["SpaceId"];
        };
        /** @description Changes a space's mode, for the turn in progress and for every later one. */
        SetMode: {
            space_id: components["schemas"]["SpaceId"];
            mode: components["schemas"]["Mode"];
        };
        /**
         * @description Sends a message, which the agent answers after any that came before it. A first word of
         *     `/plan` switches the space to plan mode, and is not part of the message.
         */
        SendMessage: {
            space_id: components["schemas"]["SpaceId"];
            text: string;
            /** @description Files that the caller has uploaded, and not sent yet. */
            attachment_ids?: components["schemas"]["AttachmentId"][];
        };
        /** @description Reads a space's log, oldest first. */
        ListEvents: {
            space_id: components["schemas"]["SpaceId"];
            limit?: components["schemas"]["Limit"];
            /**
             * Format: int64
             * @description The `seq` of the last event that the caller has.
             */
            after?: number | null;
            /** @description Gives only this many events from the end, or fewer if they are large. `next` is then null. */
            last?: components["schemas"]["Limit"] | null;
            /**
             * Format: int64
             * @description A `seq` before which the log is taken to end. For earlier events, pass that of the first one.
             */
            before?: number | null;
        };
        /** @description Lists the attachments of a space's messages, oldest first. */
        ListAttachments: {
            space_id: components["schemas"]["SpaceId"];
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["AttachmentId"] | null;
        };
        /** @description Deletes a file that the caller has uploaded and not sent. One that was sent goes with its space. */
        DeleteAttachment: {
            attachment_id: components["schemas"]["AttachmentId"];
        };
        /** @description Runs an agent once, without a conversation. Its log and its plan go to a hidden space. */
        Dispatch: {
            agent_id: components["schemas"]["AgentId"];
            text: string;
            /** @description The mode of the run. It is `agent` if it is left out. */
            mode?: components["schemas"]["Mode"] | null;
            repo_ids?: components["schemas"]["RepoId"][] | null;
            /** @description Files that the caller has uploaded, and not sent yet. */
            attachment_ids?: components["schemas"]["AttachmentId"][];
        };
        /** @description Reads a run. */
        GetRun: {
            run_id: components["schemas"]["RunId"];
        };
        /** @description Lists the runs that have not ended, oldest first. */
        ListActiveRuns: {
            /** @description Only those of this space. Those of the whole workspace if it is left out. */
            space_id?: components["schemas"]["SpaceId"] | null;
            /** @description Only those that work for this person. */
            created_by?: components["schemas"]["UserId"] | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["RunId"] | null;
        };
        /** @description Lists what a run that has ended has changed, with one item for each repository. */
        GetRunDiff: {
            run_id: components["schemas"]["RunId"];
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["RepoId"] | null;
        };
        /**
         * @description Stops a run, and waits a moment for its runner to store what it had. If the reply still
         *     says `running`, the run stops within one lease. A run that has ended is left as it is.
         */
        StopRun: {
            run_id: components["schemas"]["RunId"];
        };
        /**
         * @description Sends a message to a step, a repair or a delegate that has not ended. Its model gets the message
         *     once, at its next call, and the run does not finish before that.
         */
        SteerRun: {
            run_id: components["schemas"]["RunId"];
            text: string;
        };
        /**
         * @description Proposes a plan, or the next revision of the space's open one. A plan with violations is
         *     refused with all of them, and is not stored.
         */
        SubmitPlan: {
            space_id: components["schemas"]["SpaceId"];
            goal: string;
            nodes: components["schemas"]["Node"][];
        };
        /** @description One step of a plan. */
        Node: {
            /** @description A short name that is unique in the plan and stays the same across revisions. */
            key: string;
            /** @description One line, in the imperative. It becomes the subject of the step's commit. */
            title: string;
            /** @description All that someone needs to do this step without having seen the conversation. */
            description: string;
            /** @description The keys of the steps whose results this one needs. */
            dependsOn?: string[];
            /** @description The repository that it works in, when there are several. */
            repo?: string | null;
            /** @description The files and folders that it expects to change. */
            paths?: string[];
            /**
             * @description A shell command that must exit 0 for the step to be done, and again on the merged
             *     result of all steps.
             */
            check?: string | null;
            /** @description Set it if the check needs the network, even only loopback. A person may then be asked. */
            checkNetwork?: boolean;
            /** @description Set it if a person must see the step's diff, and approve it, before any later work builds on it. */
            review?: boolean;
        };
        /** @description Edits an open plan into its next revision, which is a `draft` if it has violations. */
        RevisePlan: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * Format: int32
             * @description The revision that was edited.
             */
            revision: number;
            /** @description If it is left out, it stays as it is. */
            goal?: string | null;
            /** @description If it is left out, it stays as it is. */
            nodes?: components["schemas"]["Node"][] | null;
        };
        /**
         * @description Proposes a change to the steps of a running, paused or failed plan. Nothing changes until
         *     `plan.approve` names the amendment's revision. It takes the place of one that still waits.
         */
        AmendPlan: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * Format: int32
             * @description The revision that was edited: the plan's, or that of its waiting amendment.
             */
            revision: number;
            /** @description All of the plan's steps. Those that are done or skipped must be as they were. */
            nodes: components["schemas"]["Node"][];
            /** @description Why, for the approver. */
            reason?: string | null;
        };
        /** @description Reads a plan, with the state of each node. */
        GetPlan: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * Format: int32
             * @description An amendment, or an earlier revision as it was when the next one replaced it.
             */
            revision?: number | null;
        };
        /** @description Lists plans, newest first. */
        ListPlans: {
            space_id?: components["schemas"]["SpaceId"] | null;
            status?: (components["schemas"]["PlanStatus"] | components["schemas"]["PlanStatus"][]) | null;
            created_by?: components["schemas"]["UserId"] | null;
            repo_id?: components["schemas"]["RepoId"] | null;
            /** @description `created` if it is left out. */
            sort?: components["schemas"]["Sort"] | null;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Reads which facts were given unasked to the turns that wrote a plan, and to its steps. */
        GetPlanFacts: {
            plan_id: components["schemas"]["PlanId"];
        };
        /** @description Compares two revisions of a plan, node by node. */
        ComparePlan: {
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            from: number;
            /** Format: int32 */
            to: number;
        };
        /** @description Estimates what a plan will cost, and how long it will take. */
        EstimatePlan: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * Format: int32
             * @description The revision to estimate. It is the latest if it is left out.
             */
            revision?: number | null;
        };
        /**
         * @description Lists what a plan or one of its steps has changed, with one item for each repository. A step
         *     has its diff once its run has ended, and the plan once its final merge has.
         */
        GetPlanDiff: {
            plan_id: components["schemas"]["PlanId"];
            /** @description The key of a step. If it is left out, the diff is that of the whole plan. */
            key?: string | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["RepoId"] | null;
        };
        /**
         * @description Changes the cap on the cost of an approved plan. If the old cap had paused the plan, it
         *     resumes.
         */
        SetPlanCap: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * Format: double
             * @description The most that the plan may cost. Null removes the cap.
             */
            max_cost_usd: number | null;
        };
        /**
         * @description Approves exactly this revision and starts its steps. The space leaves plan mode. If the revision
         *     is an amendment, it takes effect.
         */
        ApprovePlan: {
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            /**
             * Format: double
             * @description The plan pauses before a model call that could take its cost past this. Without it, an
             *     amended plan keeps its cap.
             */
            max_cost_usd?: number | null;
        };
        /** @description Rejects exactly this revision. With a reason, an agent in plan mode starts to revise it. */
        RejectPlan: {
            plan_id: components["schemas"]["PlanId"];
            /** Format: int32 */
            revision: number;
            reason?: string | null;
        };
        /** @description Ends a plan for good and stops its steps. No branch is published. */
        CancelPlan: {
            plan_id: components["schemas"]["PlanId"];
        };
        /** @description Lists the pull requests that are neither merged nor closed, newest first. */
        ListPullRequests: {
            /** @description Only those of this person's plans and conversations. */
            created_by?: components["schemas"]["UserId"] | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["PullRequestId"] | null;
        };
        /** @description Runs a failed step again, from its last checkpoint. */
        RetryTicket: {
            plan_id: components["schemas"]["PlanId"];
            /** @description The key of the step. Leave it out to retry every failed step, or a final merge that failed. */
            key?: string | null;
            /** @description What the step's agent is told. */
            note?: string | null;
        };
        /**
         * @description Skips a failed step. The steps that depend on it start from the commits that it started
         *     from.
         */
        SkipTicket: {
            plan_id: components["schemas"]["PlanId"];
            /**
             * @description The key of the step. Leave it out to publish a final merge whose checks failed, or that was
             *     withheld.
             */
            key?: string | null;
            /**
             * @description Needed for a final merge that was withheld: the findings that its error lists may be pushed.
             *     It needs the scope `approve` too.
             */
            pass_findings?: boolean;
            /**
             * @description Without a `key`: the final merge that the caller has seen. If another has failed since, nothing
             *     is published.
             */
            run_id?: components["schemas"]["RunId"] | null;
        };
        /**
         * @description Stores a template as the next version of the pipeline that has its name, or as a new one.
         *     A template with violations is refused with all of them. One that changes nothing keeps its
         *     version.
         */
        SavePipeline: {
            name: string;
            nodes: components["schemas"]["PipelineNode"][];
            /** @description Saves to this pipeline, and renames it if need be. */
            pipeline_id?: components["schemas"]["PipelineId"] | null;
            /**
             * Format: int32
             * @description The version that was edited, or 0 for a pipeline that must be new. If another is the
             *     latest, nothing is saved.
             */
            version?: number | null;
        };
        /** @description Changes one node's config, as the pipeline's next version. */
        ConfigureNode: {
            pipeline_id: components["schemas"]["PipelineId"];
            key: string;
            /** @description Each field replaces the one of its name, and null removes it. The others stay. */
            config: {
                [key: string]: unknown;
            };
            /**
             * Format: int32
             * @description The version that was edited. If another is the latest, nothing is saved.
             */
            version?: number | null;
        };
        /** @description Reads a pipeline's template. */
        GetPipeline: {
            pipeline_id: components["schemas"]["PipelineId"];
            /**
             * Format: int32
             * @description The version to read. It is the latest if it is left out.
             */
            version?: number | null;
        };
        /** @description Lists the workspace's pipelines, oldest first. */
        ListPipelines: {
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["PipelineId"] | null;
        };
        /** @description Deletes a pipeline. Its runs go on, and can still be read. */
        DeletePipeline: {
            pipeline_id: components["schemas"]["PipelineId"];
        };
        /** @description Runs a pipeline's latest version. Later edits do not affect the run. */
        StartPipeline: {
            pipeline_id: components["schemas"]["PipelineId"];
            /**
             * Format: int32
             * @description The version that the caller has seen. If a later one has been saved, nothing is started.
             */
            version?: number | null;
            /** @description The values of the template's `{{input.name}}` placeholders, by name. */
            input?: {
                [key: string]: unknown;
            } | null;
        };
        /** @description Reads a run of a pipeline. */
        GetPipelineRun: {
            pipeline_run_id: components["schemas"]["PipelineRunId"];
            /** @description Gives the output of this node alone, for a run whose outputs do not all fit. */
            key?: string | null;
        };
        /** @description Lists runs of pipelines, newest first. */
        ListPipelineRuns: {
            pipeline_id?: components["schemas"]["PipelineId"] | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["PipelineRunId"] | null;
        };
        /** @description Ends a run of a pipeline for good, and stops its agents. Its spaces and plans stay. */
        CancelPipelineRun: {
            pipeline_run_id: components["schemas"]["PipelineRunId"];
        };
        /** @description Runs failed nodes again, in the spaces that they had. */
        RetryPipelineRun: {
            pipeline_run_id: components["schemas"]["PipelineRunId"];
            /** @description The node to run again. If it is left out, every failed node runs again. */
            key?: string | null;
        };
        /** @description Lists requests, newest first. With `status: pending`, that is all that waits for a person. */
        ListApprovals: {
            status?: components["schemas"]["ApprovalStatus"] | null;
            kind?: components["schemas"]["ApprovalKind"] | null;
            space_id?: components["schemas"]["SpaceId"] | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["ApprovalId"] | null;
        };
        /** @enum {string} */
        ApprovalStatus: "pending" | "approved" | "rejected" | "answered" | "expired" | "withdrawn";
        /** @description Reads a request. */
        GetApproval: {
            approval_id: components["schemas"]["ApprovalId"];
        };
        /**
         * @description Approves or rejects a request. The first decision stands. To reject a question is to decline
         *     to answer it.
         */
        DecideApproval: {
            approval_id: components["schemas"]["ApprovalId"];
            decision: components["schemas"]["Decision"];
            /** @description The agent is told the reason for a rejection. */
            reason?: string | null;
            /** @description If it is given, a request of any other kind is left alone. */
            kind?: components["schemas"]["ApprovalKind"] | null;
        };
        /** @enum {string} */
        Decision: "approve" | "reject";
        /** @description Answers a request's questions. The first answer stands. */
        AnswerApproval: {
            approval_id: components["schemas"]["ApprovalId"];
            /** @description One answer for each question, in the order of the questions. */
            answers: components["schemas"]["Answer"][];
        };
        /** @description Reads the workspace's counts, and the state of search by meaning. */
        GetMemoryStatus: Record<string, never>;
        /**
         * @description Tries now to install the embedding model that is configured, if its last install failed.
         *     `memory.status` shows how it goes.
         */
        InstallModel: Record<string, never>;
        /**
         * @description Searches as an agent's `search_memory` does, and shows how much each ranking signal (a
         *     voice) adds to every hit.
         */
        Recall: {
            query: string;
            mode?: components["schemas"]["SearchMode"] | null;
            /**
             * Format: uint32
             * @description The most hits to give, from 1 to 100. It is 10 if it is left out.
             */
            limit?: number | null;
            /** @description Hides what this agent's role may not read. */
            agent_id?: components["schemas"]["AgentId"] | null;
            /** @description Hides the facts of other repositories, as for an agent in a space with these. */
            repo_ids?: components["schemas"]["RepoId"][] | null;
            /**
             * @description Gives only the facts that a run with this request would start with. `mode` and `limit` then
             *     have no effect.
             */
            unasked?: boolean | null;
        };
        /** @enum {string} */
        SearchMode: "keyword" | "semantic" | "hybrid";
        /**
         * @description Reads the workspace's whole memory as it was at the first page: facts in the order of their
         *     writing, then the rest. A cursor works for an hour.
         */
        ExportMemory: {
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /**
         * @description Checks some lines of an import and stores them for a day. Memory does not change until
         *     `memory_import.commit`.
         */
        StageImport: {
            /** @description The import that these lines continue. Null starts a new import. */
            import_id?: components["schemas"]["ImportId"] | null;
            lines: components["schemas"]["Line"][];
        };
        Line: {
            /**
             * Format: uint32
             * @description The line's number in the file. Errors name the line by it, and records are applied in
             *     its order.
             */
            number: number;
            record: components["schemas"]["Record"];
        };
        /** @description Writes all the lines of an import, or none. What is already there is left as it is. */
        CommitImport: {
            import_id: components["schemas"]["ImportId"];
        };
        /** @description Lists the domains that have facts or policies, by name. */
        ListDomains: {
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Lists the topics of a domain's facts, by name. */
        ListTopics: {
            domain: string;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Writes up to 500 facts in order, all or none. One that is already known keeps its id. */
        ImportFacts: {
            facts: components["schemas"]["NewFact"][];
        };
        NewFact: {
            domain: string;
            topic: string;
            content: string;
            /**
             * Format: date-time
             * @description When the fact was observed. It is the present time if it is left out.
             */
            observed_at?: string | null;
            /**
             * Format: double
             * @description How sure the author is. It is 0.8 if it is left out.
             */
            confidence?: number | null;
            /**
             * @description The one repository that the fact is about. If it is left out, the fact applies to the
             *     whole workspace.
             */
            repo_id?: components["schemas"]["RepoId"] | null;
            /** @description Files and folders on that repository's base branch. The fact goes stale when they change. */
            sources?: string[] | null;
        };
        /** @description Searches by keyword alone, which needs no embedding model. */
        SearchFacts: {
            query: string;
            /**
             * Format: uint32
             * @description The most hits to give, from 1 to 100. It is 10 if it is left out.
             */
            limit?: number | null;
        };
        /** @description Lists facts, with no ranking. */
        ListFacts: {
            /** @description Plain text that the domain, the topic or the content must hold, in any case. */
            contains?: string | null;
            include_superseded?: boolean | null;
            /** @description Only these facts. One that has been deleted is left out. */
            fact_ids?: components["schemas"]["FactId"][] | null;
            /** @description Only the stale facts, or only the others. */
            stale?: boolean | null;
            domain?: string | null;
            topic?: string | null;
            /** @description Only the facts of this repository. */
            repo_id?: components["schemas"]["RepoId"] | null;
            /** @description Only the facts of the whole workspace. */
            workspace_only?: boolean | null;
            sort?: components["schemas"]["FactOrder"] | null;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /**
         * @description `recency`: The last to be written comes first.
         * @enum {string}
         */
        FactOrder: "confidence" | "recency";
        /** @description Reads a fact, superseded or not. */
        GetFact: {
            fact_id: components["schemas"]["FactId"];
        };
        /** @description Changes the fields that are given. */
        UpdateFact: {
            fact_id: components["schemas"]["FactId"];
            /**
             * Format: int32
             * @description The version that was edited. If the fact has changed since, the edit is refused.
             */
            version?: number | null;
            domain?: string | null;
            topic?: string | null;
            content?: string | null;
            /**
             * Format: double
             * @description A number from 0 to 1.
             */
            confidence?: number | null;
            /** @description Pins the fact to these paths as the base branch has them now, so that it is no longer stale. */
            sources?: string[] | null;
        };
        /** @description Makes a superseded fact current again. The fact that replaced it is left as it is. */
        RestoreFact: {
            fact_id: components["schemas"]["FactId"];
        };
        /** @description Deletes a fact for good, with its vector, and takes its text out of events and transcripts. */
        DeleteFact: {
            fact_id: components["schemas"]["FactId"];
        };
        /**
         * @description Records a meeting's decisions as facts in the `decisions` domain. Recording it again adds
         *     no copies, and supersedes the decisions that were dropped.
         */
        RecordMeeting: {
            meeting_id: string;
            title: string;
            /** Format: date-time */
            held_at: string;
            decisions: string[];
        };
        /** @description Lists policies, oldest first. */
        ListPolicies: {
            domain?: string | null;
            /** @description Only the active ones, or only the others. A superseded policy is not active. */
            active?: boolean | null;
            limit?: components["schemas"]["Limit"];
            after?: components["schemas"]["PolicyId"] | null;
        };
        /** @description Changes the fields that are given. Activating a superseded policy puts it back in force. */
        UpdatePolicy: {
            policy_id: components["schemas"]["PolicyId"];
            /**
             * Format: int32
             * @description The version that was edited. If the policy has changed since, the edit is refused.
             */
            version?: number | null;
            domain?: string | null;
            rule?: string | null;
            active?: boolean | null;
            paths?: string[] | null;
            /** @description Empty text removes the check. */
            check?: string | null;
            /**
             * @description Whether the check runs. Turning it on needs `version` and the scope `approve`. A change to
             *     `check` or `paths` turns it off, unless this is true.
             */
            check_active?: boolean | null;
        };
        /** @description Deletes a policy for good. */
        DeletePolicy: {
            policy_id: components["schemas"]["PolicyId"];
        };
        /** @description Gives an agent role one permission on one domain. */
        UpsertGrant: {
            /** @description An agent with no role has the role `general`. */
            role: string;
            /** @description The domain need not exist yet. `*` stands for every domain that has no grant of its own. */
            domain: string;
            permission: components["schemas"]["Permission"];
        };
        /** @description Lists grants, by role and domain. */
        ListGrants: {
            role?: string | null;
            limit?: components["schemas"]["Limit"];
            after?: string | null;
        };
        /** @description Deletes a grant. */
        DeleteGrant: {
            role: string;
            domain: string;
        };
        /** @description Reads an agent's private notes. */
        GetNotes: {
            agent_id: components["schemas"]["AgentId"];
        };
        /** @description Replaces an agent's private notes. */
        SetNotes: {
            agent_id: components["schemas"]["AgentId"];
            /** @description The new notes. Empty text clears them. */
            content: string;
            /**
             * Format: int32
             * @description The version that was edited. If the notes have changed since, the edit is refused.
             */
            version?: number | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    "workspace.create": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateWorkspace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateWorkspace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteWorkspace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListWorkspaces"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspacePage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "person.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPerson"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Person"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "server.audit": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListServerAudit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditEntryPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "member.add": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AddMember"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "member.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListMembers"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "member.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateMember"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "member.remove": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RemoveMember"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "group.set": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetGroup"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Group"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "group.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListGroups"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GroupPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "group.remove": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RemoveGroup"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "token.create": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateToken"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewToken"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "token.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListTokens"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "token.revoke": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RevokeToken"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "audit.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListAudit"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditEntryPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "server.diagnostics": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetDiagnostics"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnostics"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "server.pause": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PauseServer"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerPause"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "server.set_quota": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetQuota"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Quota"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "server.runs": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListServerRuns"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerRunPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "runner.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListRunners"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunnerPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "runner.cordon": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CordonRunner"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Runner"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "runner.drain": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DrainRunner"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Runner"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "runner.uncordon": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UncordonRunner"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Runner"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.configure": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Configure"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Settings"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.settings": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetSettings"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Settings"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.spending": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetSpending"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Spending"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.events": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListWorkspaceEvents"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspaceEventPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent.create": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateAgent"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Agent"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateAgent"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Agent"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent.remove": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RemoveAgent"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListAgents"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "team.save": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveTeam"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Team"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "team.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListTeams"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TeamPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "team.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteTeam"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "repo.add": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AddRepo"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Repo"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "repo.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateRepo"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Repo"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "repo.remove": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RemoveRepo"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "repo.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListRepos"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RepoPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "secret.set": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetSecret"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secret"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "secret.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListSecrets"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "secret.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteSecret"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mcp_server.save": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveMcpServer"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["McpServer"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mcp_server.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListMcpServers"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["McpServerPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mcp_server.tools": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListMcpTools"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["McpToolPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mcp_server.refresh": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RefreshMcpServer"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["McpServer"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "mcp_server.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteMcpServer"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "trigger.save": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveTrigger"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Trigger"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "trigger.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListTriggers"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TriggerPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "trigger.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteTrigger"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "trigger.firings": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListFirings"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiringPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "channel.save": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveChannel"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "channel.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListChannels"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChannelPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "channel.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteChannel"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "channel.test": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TestChannel"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Notification"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "notification.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListNotifications"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NotificationPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "notification.retry": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetryNotifications"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retried"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.create": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateSpace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Space"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetSpace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Space"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListSpaces"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SpacePage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.state": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetSpaceState"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SpaceState"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateSpace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Space"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteSpace"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.set_mode": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetMode"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Space"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.send": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendMessage"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.events": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListEvents"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LoggedPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "attachment.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListAttachments"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AttachmentPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "attachment.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteAttachment"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.dispatch": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Dispatch"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Dispatched"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.active": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListActiveRuns"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActiveRunPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.diff": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetRunDiff"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DiffPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.stop": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StopRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "run.steer": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SteerRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.submit": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubmitPlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.revise": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RevisePlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.amend": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AmendPlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListPlans"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.facts": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPlanFacts"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanFacts"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.compare": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ComparePlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Comparison"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.estimate": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EstimatePlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Estimate"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.diff": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPlanDiff"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DiffPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.set_cap": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetPlanCap"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.approve": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApprovePlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.reject": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RejectPlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "plan.cancel": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CancelPlan"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pull_request.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListPullRequests"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OpenPullRequestPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "ticket.retry": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetryTicket"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "ticket.skip": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SkipTicket"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.save": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SavePipeline"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pipeline"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.configure_node": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ConfigureNode"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pipeline"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPipeline"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pipeline"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListPipelines"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelinePage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeletePipeline"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline.start": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StartPipeline"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelineRun"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline_run.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetPipelineRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelineRun"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline_run.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListPipelineRuns"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelineRunSummaryPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline_run.cancel": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CancelPipelineRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelineRun"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline_run.retry": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetryPipelineRun"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PipelineRun"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "approval.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListApprovals"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApprovalPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "approval.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetApproval"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Approval"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "approval.decide": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DecideApproval"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Approval"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "approval.answer": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AnswerApproval"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Approval"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory.status": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetMemoryStatus"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryStatus"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory.install": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["InstallModel"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Installing"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory.recall": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Recall"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hits"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory.export": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ExportMemory"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RecordPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_import.stage": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StageImport"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Staged"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_import.commit": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CommitImport"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportDone"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_domain.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListDomains"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DomainPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_topic.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListTopics"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TopicPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.import": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ImportFacts"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.search": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SearchFacts"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hits"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListFacts"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FactPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetFact"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fact"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdateFact"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fact"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.restore": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RestoreFact"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fact"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_fact.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteFact"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "meeting.record": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RecordMeeting"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MeetingRecorded"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_policy.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListPolicies"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PolicyPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_policy.update": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpdatePolicy"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Policy"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_policy.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeletePolicy"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_access_grant.upsert": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UpsertGrant"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Grant"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_access_grant.list": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ListGrants"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GrantPage"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "memory_access_grant.delete": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DeleteGrant"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent_notes.get": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["GetNotes"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Notes"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "agent_notes.set": {
        parameters: {
            query?: never;
            header?: {
                /** @description For 24 hours, a change that is sent again with this key gets its first reply. */
                "Idempotency-Key"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetNotes"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Notes"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "space.stream": {
        parameters: {
            query?: {
                after?: number;
            };
            header?: {
                "Last-Event-ID"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
                space_id: components["schemas"]["SpaceId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": {
                        data?: string;
                        id?: string;
                    };
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "workspace.stream": {
        parameters: {
            query?: {
                after?: number | "now";
            };
            header?: {
                "Last-Event-ID"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": {
                        data?: string;
                        id?: string;
                    };
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "approval.stream": {
        parameters: {
            query?: {
                after?: number;
            };
            header?: {
                "Last-Event-ID"?: string;
            };
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": {
                        data?: string;
                        id?: string;
                    };
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "pipeline_run.stream": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
                pipeline_run_id: components["schemas"]["PipelineRunId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": {
                        data?: string;
                        id?: string;
                    };
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "attachment.upload": {
        parameters: {
            query: {
                name: string;
            };
            header?: never;
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attachment"];
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "attachment.download": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
                attachment_id: components["schemas"]["AttachmentId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                };
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "repo.webhook": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
                repo_id: components["schemas"]["RepoId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    "trigger.webhook": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspace_id: components["schemas"]["WorkspaceId"];
                trigger_id: components["schemas"]["TriggerId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description Accepted */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description The request cannot be read */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The credential is missing or does not count */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description The caller's role or scopes do not allow it */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Something that it names is not in this workspace */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It does not fit the present state */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It is too large */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A field is wrong */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Too much has been asked; try again later */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description A service is away; send it again with the same idempotency key */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description Any other problem */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
