#include <QApplication>
#include <QBuffer>
#include <QCommandLineParser>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScreen>

#include <iostream>

#include "core/base/program.h"
#include "core/bundles/bundle.h"
#include "core/lessons/shelf.h"
#include "core/platform/processes.h"
#include "core/platform/terminal.h"
#include "views/plots/figure_export.h"
#include "views/theme/theme.h"
#include "views/widgets/task.h"
#include "views/window/handout.h"
#include "views/window/main_window.h"

namespace lexiscope {
namespace {

void parseArguments(QCommandLineParser& parser) {
    parser.setApplicationDescription("See how machines learn language.");
    parser.addOptions({
        {{"h", "help"}, "Show this help."},
        {"version", "Show the version."},
        {"workspace", "The workspace folder. Default: $LEXISCOPE_WORKSPACE, else your data folder.", "DIR"},
        {"page", "The page to open: home, data, train, words, compare, predict, attention, layers, tasks or lessons.",
         "NAME"},
        {"run", "A run to show; give it again for more.", "RUN"},
        {"text", "What to type into the page.", "TEXT"},
        {"view", "A saved view file to open.", "FILE"},
        {"lesson", "A lesson to go through, or if it is not prepared, to show on the Lessons page.", "LESSON"},
        {"step", "The lesson's step to start at.", "NUMBER", "1"},
        {"corpus", "Your own text in place of the lesson's.", "SRC"},
        {"handouts", "Write the lesson's hand-outs into this folder and exit.", "DIR"},
        {"screenshot", "Wait for the page's answers, save the window and exit.", "FILE.png"},
        {"size", "The size of the window.", "WIDTHxHEIGHT", "1440x900"},
        {"theme", "light or dark.", "NAME"},
        {"present", "Large type, with one card at a time."},
        {"card", "Fill the window with the card of this title.", "TITLE"},
        {"export", "With --card: save its figure or data, print its caption and exit.", "FILE"},
        {"shape", "With --export: slide, column or screen.", "NAME", "slide"},
    });
    parser.addPositionalArgument("BUNDLE", "Bundles to import.", "[BUNDLE...]");
    if (!parser.parse(QApplication::arguments())) throw UsageError("{}", parser.errorText().toStdString());
    if (parser.isSet("help")) parser.showHelp();
    if (parser.isSet("version")) parser.showVersion();
    for (const QString& path : parser.positionalArguments()) {
        if (bundlesAt(path.toStdString()).empty())
            throw UsageError("{} is neither a bundle nor an option; see --help.", inQuotes(path.toStdString()));
    }
    if (!QStringList{"", "light", "dark"}.contains(parser.value("theme")))
        throw UsageError("--theme must be light or dark.");
    if (parser.isSet("export") && !parser.isSet("card")) throw UsageError("--export needs --card.");
    if (parser.isSet("shape") && !parser.isSet("export")) throw UsageError("--shape needs --export.");
    if (parser.isSet("card") && parser.isSet("lesson")) throw UsageError("--card is for a page, not a lesson.");
    figureShapeNamed(parser.value("shape").toStdString());
    for (const char* option : {"step", "corpus", "handouts"}) {
        if (parser.isSet(option) && !parser.isSet("lesson")) throw UsageError("--{} needs --lesson.", option);
    }
}

QSize windowSize(const QString& text) {
    const QRegularExpressionMatch match = QRegularExpression(R"(^([1-9]\d{2,3})[xX×]([1-9]\d{2,3})$)").match(text);
    if (!match.hasMatch()) throw UsageError("--size must be like 1440x900, not {}.", inQuotes(text.toStdString()));
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

/// Returns the window's current view with the command-line arguments applied to it.
ViewState requestedView(const QCommandLineParser& parser, MainWindow& window, const Path& folder) {
    const auto value = [&](const char* name) { return parser.value(name).toStdString(); };
    Workspace workspace(folder);
    ViewState view = window.currentPage().state();
    if (parser.isSet("view")) {
        view = ViewState::read(value("view"));
    } else if (parser.isSet("run") || parser.isSet("text")) {
        const std::string fitting =
            parser.isSet("run") ? homePageOf(findRun(workspace, parser.values("run").front().toStdString())) : "words";
        view = {parser.isSet("page") ? value("page") : fitting};
    }
    if (parser.isSet("page") && view.page != value("page")) view = window.page(value("page")).state();
    if (parser.isSet("text")) view.text = value("text");
    if (parser.isSet("run")) view.runs.clear();
    for (const QString& reference : parser.values("run"))
        view.runs.push_back(findRun(workspace, reference.toStdString()).id);
    return view;
}

Preparation requestedLesson(const QCommandLineParser& parser, const Path& folder) {
    Workspace workspace(folder);
    return {workspace, onOwnCorpus(workspace, findLesson(workspace, parser.value("lesson").toStdString()),
                                   parser.value("corpus").toStdString())};
}

void openLesson(const QCommandLineParser& parser, MainWindow& window, const Preparation& preparation) {
    const Lesson& lesson = preparation.lesson();
    const size_t step = parser.value("step").toULongLong();
    if (step < 1 || step > std::max<size_t>(1, lesson.steps.size()))
        throw UsageError("--step must be from 1 to {}.", lesson.steps.size());
    window.open({"lessons",
                 {},
                 {},
                 {{"lesson", lesson.reference},
                  {"corpus", lesson.ownCorpusName.empty() ? "" : lesson.corpus},
                  {"step", step}}});
    if (preparation.isReady() && !lesson.steps.empty()) window.teach(preparation, step - 1);
}

void writeHandouts(MainWindow& window, Session& session, const Preparation& preparation, const Path& folder) {
    const Lesson& lesson = preparation.lesson();
    if (!preparation.isReady())
        throw Error("{} is not prepared. Use lexiscope-cli lesson run.", inQuotes(lesson.title));
    applyTheme(false);
    window.resize(1150, 560);  // The figures then have about the width of a page.
    window.setAttribute(Qt::WA_DontShowOnScreen);
    window.show();
    window.teach(preparation, 0);
    Workspace workspace(session.folder());
    Handout handout(lesson);
    for (size_t i = 0; i < lesson.steps.size(); ++i) {
        const LessonStep& step = lesson.steps[i];
        window.lessonView().showStep(i);
        window.settle();
        handout.addStep(i, window.lessonView().stage(),
                        step.claim ? std::optional(Finding(*session.cache(), preparation, *step.claim)) : std::nullopt,
                        stepCaption(workspace, preparation, step));
        std::cout << "Drew step " << i + 1 << '\n' << std::flush;
    }
    createFolder(folder);
    handout.save(folder);
}

int run(const QCommandLineParser& parser) {
    const QSize size = windowSize(parser.value("size"));
    applyTheme(QApplication::palette().window().color().lightness() < 128);
    Session session(parser.isSet("workspace") ? Path(parser.value("workspace").toStdString())
                                              : defaultWorkspaceFolder());
    MainWindow window(session);
    if (parser.isSet("handouts")) {
        writeHandouts(window, session, requestedLesson(parser, session.folder()),
                      parser.value("handouts").toStdString());
        return 0;
    }
    // The margin leaves room for the window frame, whose size is not known yet.
    window.resize(size.boundedTo(window.screen()->availableSize() - QSize(20, 50)));
    window.restore();
    if (parser.isSet("size") || parser.isSet("screenshot")) window.resize(size);
    window.open(requestedView(parser, window, session.folder()));
    if (parser.isSet("lesson")) openLesson(parser, window, requestedLesson(parser, session.folder()));
    if (parser.isSet("theme") || parser.isSet("present")) {
        window.setLook(parser.isSet("theme") ? parser.value("theme") == "dark" : theme().dark, parser.isSet("present"));
    }
    std::vector<Path> bundles;
    for (const QString& path : parser.positionalArguments()) bundles.emplace_back(path.toStdString());
    if (!bundles.empty()) window.receive(bundles);
    window.show();
    if (parser.isSet("card")) {
        window.settle();
        Card& card = window.enlarge(parser.value("card"));
        if (parser.isSet("export")) {
            window.settle();
            if (!card.showsFigure())
                throw Error("{} has no figure to export. {}", inQuotes(card.kind().toStdString()),
                            card.message().toStdString());
            card.exportTo(parser.value("export").toStdString(), figureShapeNamed(parser.value("shape").toStdString()));
            platform::borrowTerminal();
            std::cout << card.exportedCaption().toStdString() << '\n';
            if (!parser.isSet("screenshot")) return 0;
        }
    }
    if (parser.isSet("screenshot")) {
        window.settle();
        QBuffer png;
        window.grab().save(&png, "PNG");
        writeFile(parser.value("screenshot").toStdString(), png.data().toStdString());
        return 0;
    }
    window.goLive();
    window.constructPagesAhead();
    return QApplication::exec();
}

}  // namespace
}  // namespace lexiscope

int main(int argc, char** argv) {
    using namespace lexiscope;
    // The version and the help must also work in a terminal that has no display.
    if (argc == 2 && QStringList{"--version", "--help", "-h"}.contains(argv[1])) {
        qputenv("QT_QPA_PLATFORM", platform::headlessPlugin());
        qputenv("QT_COMMAND_LINE_PARSER_NO_GUI_MESSAGE_BOXES", "1");
        platform::borrowTerminal();
    }
    const QApplication application(argc, argv);
    prepareProgram();
    QApplication::setDesktopFileName("app.lexiscope.Lexiscope");
    QApplication::setApplicationName("Lexiscope");
    QApplication::setApplicationVersion(LEXISCOPE_VERSION);
    QCommandLineParser parser;
    int status = 0;
    try {
        parseArguments(parser);
        status = run(parser);
    } catch (const std::exception& error) {
        platform::borrowTerminal();
        std::cerr << "Error: " << error.what() << '\n';
        status = dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
        // A program that was started from a launcher has no terminal in which to show the error.
        if (parser.optionNames().isEmpty() && status == 1 && QApplication::platformName() != "offscreen")
            QMessageBox::critical(nullptr, "Lexiscope", plainTip(error.what()));
    }
    Task::waitForThreads();
    return status;
}
