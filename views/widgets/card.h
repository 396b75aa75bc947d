#pragma once

#include <QEvent>
#include <QFrame>

#include "core/base/json.h"
#include "views/plots/figure.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// One answer on a page: a title, a line on what it shows, and a figure that loads in the background and exports.
class Card : public QFrame {
public:
    /// A card without a figure holds only what is added to it, and has no Export.
    explicit Card(const QString& title, Figure* figure = nullptr, Task::Stale stale = Task::Stale::Abandon);

    /// The title that it was made with, by which a lesson names it.
    const QString& kind() const { return kind_; }
    void setTitle(const QString& title);
    void setCaption(const QString& caption) { showText(caption_, caption); }
    /// A remark under the figure.
    void setNote(const QString& note, const char* role = "caption") { showText(note_, note, role); }
    /// More of a caption, which only an exported figure carries.
    void setExportNote(const QString& note) { exportNote_ = note; }
    void addAbove(QWidget* widget);
    void addBelow(QWidget* widget, int stretch = 0);
    /// These show parts of this card's answer, so they are blank while it has none.
    void lead(std::vector<Card*> followers);

    /// The shell commands that give what the card shows. A follower has those of its leader.
    const std::vector<std::string>& commands() const {
        return leader_ != nullptr && commands_.empty() ? leader_->commands() : commands_;
    }
    /// They last until the figure gives way to a message.
    void setCommands(std::vector<std::string> commands) { commands_ = std::move(commands); }
    const Figure* figure() const { return figure_; }

    /// Runs `work` in the background and then `done`, unless `inputs` are the same as last time.
    /// Until then the figure shows the last answer and can still be clicked, so whatever its handlers read must stay
    /// as it is. Only `done` may replace it.
    template <typename Work, typename Done>
    void load(const Json& inputs, Work work, Done done) {
        if (std::exchange(inputs_, inputs) == inputs) return;
        reload_ = [this, work = std::move(work), done = std::move(done)] {
            task_.start(work, [this, done](auto result) {
                answered_ = true;
                showFigure();
                done(std::move(result));
            });
        };
        answered_ = false;
        message_->clear();  // it was about earlier inputs
        reload_();
    }
    bool hasLoaded(const Json& inputs) const { return inputs_ == inputs; }
    /// Whether the answer to these inputs has arrived, and so is the one on show.
    bool hasAnswered(const Json& inputs) const { return answered_ && inputs_ == inputs; }
    void showFigure();
    /// Shows text in place of the figure, and drops any answer still on its way.
    void showMessage(const QString& message, const char* role = "muted");

    void exportTo(const Path& path);
    bool showsFigure() const { return figure_ != nullptr && !figure_->isHidden(); }
    /// What stands in place of the figure.
    QString message() const { return message_->isHidden() ? QString() : message_->text(); }
    /// The figure, no taller than it is on screen.
    Plate plate() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fitTitle();
    void retry();
    void replaceFigure(const QString& message, const char* role);
    void askAndExport(const QString& suffix, const QString& description);

    QString kind_;
    Figure* figure_;
    QVBoxLayout* column_ = new QVBoxLayout(this);
    QLabel* title_ = makeLabel({}, "heading");
    QLabel* caption_ = makeLabel({}, "caption", Wrap::Yes);
    QLabel* message_ = makeLabel({}, "muted", Wrap::Yes);
    QLabel* note_ = makeLabel({}, "caption", Wrap::Yes);
    QPushButton* export_ = makeButton("Export", "link");
    QPushButton* retry_ = makeButton("Try again", "link");
    std::vector<Card*> followers_;
    const Card* leader_ = nullptr;
    std::vector<std::string> commands_;
    QString exportNote_;
    Task task_;
    Json inputs_;
    bool answered_ = false;
    std::string missing_;  ///< The download that the last failure called for.
    std::function<void()> reload_;
};

}  // namespace lexiscope
