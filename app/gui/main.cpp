#include <QApplication>
#include <QBuffer>
#include <QCommandLineParser>
#include <QMessageBox>
#include <QRegularExpression>

#include <iostream>

#include "views/theme/theme.h"
#include "views/widgets/task.h"
#include "views/window/main_window.h"

namespace lexiscope {
namespace {

void parseArguments(QCommandLineParser& parser) {
    parser.setApplicationDescription("See how machines learn language.");
    parser.addOptions({
        {{"h", "help"}, "Show this help."},
        {"version", "Show the version."},
        {"workspace", "The workspace folder. Default: $LEXISCOPE_WORKSPACE, else your data folder.", "DIR"},
        {"page", "The page to open: home, data, train, words, compare, predict, attention, layers or tasks.", "NAME"},
        {"run", "A run to show; give it again for more.", "RUN"},
        {"text", "What to type into the page.", "TEXT"},
        {"view", "A saved view file to open.", "FILE"},
        {"screenshot", "Wait for the page's answers, save the window and exit.", "FILE.png"},
        {"size", "The size of the window.", "WIDTHxHEIGHT", "1440x900"},
        {"theme", "light or dark.", "NAME"},
        {"present", "Large type and no side bar."},
    });
    if (!parser.parse(QApplication::arguments())) throw UsageError("{}", parser.errorText().toStdString());
    if (parser.isSet("help")) parser.showHelp();
    if (parser.isSet("version")) parser.showVersion();
    if (!parser.positionalArguments().isEmpty()) {
        throw UsageError("{} is not an option; see --help.",
                         inQuotes(parser.positionalArguments().front().toStdString()));
    }
    if (!QStringList{"", "light", "dark"}.contains(parser.value("theme")))
        throw UsageError("--theme must be light or dark.");
}

QSize windowSize(const QString& text) {
    const QRegularExpressionMatch match = QRegularExpression(R"(^([1-9]\d{2,3})[xX×]([1-9]\d{2,3})$)").match(text);
    if (!match.hasMatch()) throw UsageError("--size must be like 1440x900, not {}.", inQuotes(text.toStdString()));
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

/// The view that the arguments ask for, on top of what the window already shows.
ViewState requestedView(const QCommandLineParser& parser, const MainWindow& window, const Path& folder) {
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

void takeScreenshot(MainWindow& window, const Path& path) {
    // One answer may lead to another question, so the window must stay quiet for a moment.
    QEventLoop loop;
    QTimer timer;
    int quietTicks = 0;
    QObject::connect(&timer, &QTimer::timeout, &loop, [&] {
        quietTicks = window.isSettled() ? quietTicks + 1 : 0;
        if (quietTicks == 4) loop.quit();
    });
    timer.start(20);
    loop.exec();
    QBuffer png;
    window.grab().save(&png, "PNG");
    writeFile(path, png.data().toStdString());
}

int run(const QCommandLineParser& parser) {
    const QSize size = windowSize(parser.value("size"));
    applyTheme(QApplication::palette().window().color().lightness() < 128, false);
    Session session(parser.isSet("workspace") ? Path(parser.value("workspace").toStdString())
                                              : defaultWorkspaceFolder());
    MainWindow window(session);
    window.resize(size);
    window.restore();
    if (parser.isSet("size") || parser.isSet("screenshot")) window.resize(size);
    if (parser.isSet("theme") || parser.isSet("present")) {
        window.setLook(parser.isSet("theme") ? parser.value("theme") == "dark" : theme().dark, parser.isSet("present"));
    }
    window.open(requestedView(parser, window, session.folder()));
    window.show();
    if (parser.isSet("screenshot")) {
        takeScreenshot(window, parser.value("screenshot").toStdString());
        return 0;
    }
    window.goLive();
    return QApplication::exec();
}

}  // namespace
}  // namespace lexiscope

int main(int argc, char** argv) {
    using namespace lexiscope;
    const QApplication application(argc, argv);
    QApplication::setApplicationName("Lexiscope");
    QApplication::setApplicationVersion(LEXISCOPE_VERSION);
    QCommandLineParser parser;
    int status = 0;
    try {
        parseArguments(parser);
        status = run(parser);
    } catch (const std::exception& error) {
        std::cerr << "Error: " << error.what() << '\n';
        status = dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
        // Started from a launcher, there is no terminal to read that in.
        if (argc == 1 && QApplication::platformName() != "offscreen")
            QMessageBox::critical(nullptr, "Lexiscope", plainTip(error.what()));
    }
    Task::waitForThreads();
    return status;
}
