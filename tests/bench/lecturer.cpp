#include "tests/bench/lecturer.h"

#include <QAbstractItemView>
#include <QAction>
#include <QClipboard>
#include <QMenu>
#include <QModelIndexList>
#include <QProcess>
#include <QScrollArea>
#include <QThread>

#include "views/plots/heat_map.h"

namespace lexiscope::test {
namespace {

/// Returns the visible widget with that accessible name or text, in the window that is in front. A name may end in *.
template <typename Widget = QWidget>
Widget& widgetCalled(const QString& name, QWidget& window) {
    QWidget* front = QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
    Widget* found = nullptr;
    for (QWidget* child : front->findChildren<QWidget*>()) {
        auto* widget = dynamic_cast<Widget*>(child);
        if (widget == nullptr || !child->isVisible() || child->inherits("QLabel")) continue;
        // A card shares its name with its figure, which lies inside it and is what the user means.
        const bool named = child->accessibleName() == name ||
                           (name.endsWith('*') && child->accessibleName().startsWith(name.chopped(1))) ||
                           readableText(*child).remove('&') == name;
        const bool better = found == nullptr || found->isAncestorOf(child) || found->objectName() == "plain" ||
                            dynamic_cast<RunList*>(found) != nullptr;
        if (named && better) found = widget;
    }
    if (found == nullptr) throw Error("Nothing on screen is called {}.", name.toStdString());
    for (QWidget* outer = found->parentWidget(); outer != nullptr; outer = outer->parentWidget()) {
        if (auto* scroll = qobject_cast<QScrollArea*>(outer)) scroll->ensureWidgetVisible(found);
    }
    return *found;
}

QPoint rowStartingWith(QAbstractItemView& view, const QString& text) {
    const QModelIndexList rows = view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text);
    if (rows.empty()) throw Error("No row starts with {}.", text.toStdString());
    view.scrollTo(rows.front());
    return view.viewport()->mapToGlobal(view.visualRect(rows.front()).topLeft() + QPoint(40, 12));
}

void runTool(const QString& program, const QStringList& arguments) {
    if (QProcess::execute(program, arguments) != 0) throw Error("{} failed.", program.toStdString());
}

}  // namespace

Lecturer::Lecturer(Path folder) : folder_(std::move(folder)) {
    if (exists(folder_)) throw Error("{} exists, and a demonstration starts from nothing.", folder_.string());
    createFolder(folder_);
    openWindow();
}

Lecturer::~Lecturer() {
    onWindowThread([this] {
        meter_.reset();
        // After a failure, a dialog may still be open, whose caller must not outlive the window.
        QApplication::activeModalWidget() != nullptr ? void(user_.release()) : user_.reset();
    });
}

void Lecturer::openWindow() {
    onWindowThread([this] {
        user_.reset();
        user_ = std::make_unique<Driver>(folder_ / "workspace");
        user_->window.setWindowFlag(Qt::FramelessWindowHint);
        user_->window.setGeometry(0, 0, 1280, 720);
        user_->window.show();
        user_->window.constructPagesAhead();
        meter_ = std::make_unique<StallMeter>();
    });
    settle("opening");
}

void Lecturer::settle(const QString& what) {
    for (int quiet = 0; quiet < 4; quiet = onWindowThread([this] { return user_->window.isSettled(); }) ? quiet + 1 : 0)
        QThread::msleep(60);
    const double stall = onWindowThread([this] { return meter_->take(); });
    if (stall > 0.1) fmt::print("  {:.0f} ms: {}\n", 1000 * stall, what.toStdString());
    longest_ = std::max(longest_, {stall, what.toStdString()});
}

void Lecturer::send(const QStringList& arguments, const QString& what) {
    runTool("xdotool", arguments);
    settle(what);
}

QPoint Lecturer::pointIn(const QString& name, QPointF at) {
    return onWindowThread([&] {
        const QWidget& widget = widgetCalled(name, user_->window);
        return widget.mapToGlobal(QPointF(at.x() * widget.width(), at.y() * widget.height())).toPoint();
    });
}

void Lecturer::clickAt(QPoint point, const QString& what, int clicks) {
    send({"mousemove", QString::number(point.x()), QString::number(point.y()), "click", "--repeat",
          QString::number(clicks), "1"},
         "a click on " + what);
}

void Lecturer::click(const QString& name, QPointF at, int clicks) {
    clickAt(pointIn(name, at), name, clicks);
}

void Lecturer::clickCell(const QString& heatMap, const QString& row, const QString& column) {
    clickAt(onWindowThread([&] {
                const auto& map = widgetCalled<HeatMap>(heatMap, user_->window);
                const QPoint cell(static_cast<int>(map.data().columns.indexOf(column)),
                                  static_cast<int>(map.data().rows.indexOf(row)));
                if (cell.x() < 0 || cell.y() < 0) throw Error("{} has no such cell.", heatMap.toStdString());
                return map.mapToGlobal(map.boxOf(cell).center()).toPoint();
            }),
            heatMap);
}

void Lecturer::clickRow(const QString& view, const QString& text) {
    clickAt(onWindowThread([&] { return rowStartingWith(widgetCalled<QAbstractItemView>(view, user_->window), text); }),
            text);
}

void Lecturer::drag(const QString& name, double from, double to) {
    QStringList arguments;
    for (int step = 0; step <= 8; ++step) {
        const QPoint point = pointIn(name, {std::lerp(from, to, step / 8.0), 0.5});
        arguments << "mousemove" << QString::number(point.x()) << QString::number(point.y()) << "sleep"
                  << "0.05";
        if (step == 0)
            arguments << "mousedown"
                      << "1";
    }
    send(arguments << "mouseup"
                   << "1",
         "a drag on " + name);
}

void Lecturer::choose(const QString& name, const QString& item) {
    click(name);
    clickAt(onWindowThread([&] {
                QWidget* popup = QApplication::activePopupWidget();
                if (auto* list = popup != nullptr ? popup->findChild<QAbstractItemView*>() : nullptr)
                    return rowStartingWith(*list, item);
                for (QAction* action : popup != nullptr ? popup->actions() : QList<QAction*>()) {
                    if (action->text().startsWith(item))
                        return popup->mapToGlobal(static_cast<QMenu*>(popup)->actionGeometry(action).center());
                }
                throw Error("{} does not offer {}.", name.toStdString(), item.toStdString());
            }),
            item);
}

void Lecturer::type(const QString& field, const QString& text) {
    click(field);
    send({"key", "ctrl+a", "BackSpace", "type", "--delay", "25", "--", QString(text).replace('\n', '\r')},
         "typing into " + field);
}

void Lecturer::paste(const QString& text) {
    onWindowThread([&] { QApplication::clipboard()->setText(text); });
    press("ctrl+v");
}

void Lecturer::press(const QString& keys) {
    send(QStringList{"key"} + keys.split(' '), keys);
}

void Lecturer::answerFileDialog(const Path& path) {
    send({"key", "ctrl+a", "type", "--delay", "5", "--", qString(path.string()) + '\r'}, "the file dialog");
}

void Lecturer::exportFigure(const QString& card, const std::string& file) {
    choose("Export " + card, "Figure");
    look("export");
    click("Save…");
    answerFileDialog(folder_ / file);
    if (!exists(folder_ / file)) throw Error("{} was not written.", file);
}

void Lecturer::waitUntil(const std::function<bool(const Session&)>& condition) {
    while (!onWindowThread([&] { return condition(user_->session); })) QThread::msleep(100);
    settle("training");
}

void Lecturer::waitForTheQueue() {
    waitUntil([](const Session& session) { return session.queue().active.empty(); });
}

void Lecturer::waitForTheWindowToClose() {
    waitUntil([this](const Session&) { return !user_->window.isVisible(); });
}

void Lecturer::look(const std::string& name, const QStringList& expected) {
    runTool("import",
            {"-window", "root", qString((folder_ / fmt::format("{:02}-{}.png", ++pictures_, name)).string())});
    const QString shown = onWindowThread([this] {
        QString all;
        for (const QWidget* widget : user_->window.findChildren<QWidget*>()) {
            if (widget->isVisible()) all += readableText(*widget) + '\n' + widget->accessibleDescription() + '\n';
        }
        return all;
    });
    for (const QString& text : expected) {
        if (!shown.contains(text)) throw Error("The screen {} lacks “{}”.", name, text.toStdString());
    }
}

}  // namespace lexiscope::test
