// Turns the command declarations into a parser, runs the one chosen, and prints its reply.

#include <CLI/CLI.hpp>
#include <QCoreApplication>

#include <iostream>

#include "app/cli/command.h"
#include "core/base/program.h"
#include "core/base/strings.h"
#include "core/download/hub.h"
#include "core/kernels/dispatch.h"
#include "core/store/verification.h"

namespace lexiscope::cli {
namespace {

struct Shared {
    std::string workspace;
    bool json = false;
};

void declareOption(CLI::App& parser, const Setting& setting, bool required) {
    const std::string flag = flagOf(setting);
    CLI::Option* option = nullptr;
    if (setting.initial.is_boolean()) {
        // A model's setting, which has a label, also gets a --no- form. A command's own switch does not.
        option = parser.add_flag(setting.label.empty() ? flag : fmt::format("{},!--no-{}", flag, setting.name));
        option->description(setting.help)->option_text(" ");
    } else {
        const std::string initial = settingText(setting.initial);
        option = parser.add_option(flag)->description(
            setting.help + (initial.empty() || required ? "" : " Default: " + initial + "."));
        option->option_text(valueNameOf(setting));
    }
    option->required(required)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void declare(CLI::App& parent, const Command& command) {
    CLI::App& parser = *parent.add_subcommand(command.name, command.help);
    for (const Argument& argument : command.arguments) {
        CLI::Option* option = parser.add_option(argument.name)->description(argument.help)->required(argument.required);
        if (argument.repeats) option->expected(1, -1)->allow_extra_args();
    }
    for (const Setting& setting : command.options)
        declareOption(parser, setting, std::ranges::count(command.requiredOptions, setting.name) > 0);
    for (const Command& subcommand : command.subcommands) declare(parser, subcommand);
    parser.require_subcommand(0, 1);
}

/// If a run's downloaded weights have gone, offers to fetch them and then tries again.
Reply runOfferingDownload(const Command& command, Invocation& invocation) {
    try {
        return command.run(invocation);
    } catch (const MissingDownload& missing) {
        if (!invocation.terminal.confirm(fmt::format("{} Download the same revision again?", missing.what())))
            throw Error("{} Bring the same revision back with: lexiscope-cli fetch {}", missing.what(), missing.source);
        downloadFromHub(missing.source, invocation.terminal.progress());
        return runOfferingDownload(command, invocation);
    }
}

Exit execute(const CLI::App& parent, const std::vector<Command>& commands, const Shared& shared) {
    const CLI::App& parser = *parent.get_subcommands().front();
    const Command& command = *std::ranges::find(commands, parser.get_name(), &Command::name);
    if (!parser.get_subcommands().empty()) return execute(parser, command.subcommands, shared);

    Invocation invocation;
    invocation.wantsJson = shared.json;
    invocation.workspaceFolder = shared.workspace.empty() ? defaultWorkspaceFolder() : Path(shared.workspace);
    for (const Argument& argument : command.arguments) {
        const auto& typed = invocation.lists[argument.name] = parser.get_option(argument.name)->results();
        if (!typed.empty()) invocation.arguments[argument.name] = typed.back();
    }
    for (const Setting& setting : command.options) {
        const auto& typed = invocation.lists[setting.name] = parser.get_option(flagOf(setting))->results();
        if (!typed.empty()) invocation.given[setting.name] = setting.parse(typed.back());
    }
    invocation.options = Settings(command.options, invocation.given);

    const Reply reply = runOfferingDownload(command, invocation);
    awaitVerification();
    invocation.terminal.clearBar();
    std::cout << (shared.json ? toText(reply.json, reply.indent) + '\n' : Terminal::forOutput(reply.text))
              << std::flush;
    if (!std::cout) throw Error("The answer could not be written to standard output.");
    return reply.exit;
}

Exit parseAndExecute(int argc, char** argv) {
    const std::vector<Command> commands = allCommands();
    Shared shared;
    CLI::App parser("Train word vectors and language models, question them, and keep every run.", "lexiscope-cli");
    parser.fallthrough()->require_subcommand(0, 1);
    parser.footer("Every command takes --workspace DIR and --json. Put -- before an argument that starts with a dash.");
    parser.allow_windows_style_options(false);  // A text or a path may start with a slash on every system.
    parser.get_formatter()->column_width(34);
    parser.set_version_flag("--version", "Lexiscope " LEXISCOPE_VERSION);
    parser
        .add_option("--workspace", shared.workspace,
                    "The workspace folder. Default: $LEXISCOPE_WORKSPACE, else your data folder.")
        ->option_text("DIR");
    parser.add_flag("--json", shared.json, "Print one JSON value instead of a table.");
    for (const Command& command : commands) declare(parser, command);
    // The subcommands have inherited the footer by now, so only the first page of help gets this line.
    parser.footer(
        fmt::format("{}\nOn this machine, the kernels use {}.", parser.get_footer(), kernels::instructionSet()));
    try {
        parser.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return parser.exit(error) == 0 ? Exit::Done : Exit::Usage;
    }
    if (!parser.get_subcommands().empty()) return execute(parser, commands, shared);
    std::cerr << parser.help();
    return Exit::Usage;
}

int fail(Exit exit, std::string_view message) {
    std::cerr << "Error: " << Terminal::harmless(message) << '\n';
    return static_cast<int>(exit);
}

}  // namespace
}  // namespace lexiscope::cli

int main(int argc, char** argv) {
    using namespace lexiscope;
    using cli::Exit;
    int onlyProgram = 1;  // This hides the arguments from Qt, which would consume some options.
    const QCoreApplication application(onlyProgram, argv);
    prepareProgram();
    try {
        return static_cast<int>(cli::parseAndExecute(argc, argv));
    } catch (const Cancelled& error) {
        return cli::fail(Exit::Interrupted, error.what());
    } catch (const UsageError& error) {
        return cli::fail(Exit::Usage, error.what());
    } catch (const std::bad_alloc&) {
        return cli::fail(Exit::Failed, "The machine ran out of memory.");
    } catch (const std::exception& error) {
        return cli::fail(Exit::Failed, error.what());
    }
}
