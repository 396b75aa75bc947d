#pragma once

#include <QShowEvent>

#include "views/pages/inquiry.h"
#include "views/pages/offers.h"
#include "views/pages/session.h"
#include "views/widgets/chips.h"

namespace lexiscope {

/// A page asks one question. All that it shows follows from its ViewState and the workspace: controls edit the state,
/// and refresh() brings the screen into line with it.
class Page : public QWidget {
    Q_OBJECT

public:
    const std::string& name() const { return view_.page; }
    const QString& title() const { return title_; }
    const QString& question() const { return question_; }

    const ViewState& state() const { return view_; }
    /// Returns state() with the runs that are actually shown, which may be defaults.
    ViewState view() const;
    void open(ViewState view);
    /// A staged page has lent its cards to a lesson or a presentation, and keeps refreshing them although it is hidden.
    void setStaged(bool staged) { staged_ = staged; }

    /// Returns the runs that this page can show, which the side bar lists.
    std::vector<Run> fittingRuns() const;
    virtual std::vector<Run> shownRuns() const;
    /// Handles a click on a run in the side bar. By default it opens viewOfRun().
    virtual void pickRun(const std::string& id);

    /// Shows these runs in place of the chosen ones, or the first of them if the page shows one run.
    void showOnly(const std::vector<std::string>& ids);
    virtual bool showsSeveralRuns() const { return false; }
    /// Returns a warning to show above the page if one of its runs did not finish.
    virtual std::string caveat() const;

    /// Returns the shell commands that reproduce the page: by default, those of its visible cards.
    virtual std::vector<std::string> commands() const;
    /// Returns the run that the page offers to train while it shows only starter models.
    virtual std::optional<Offer> offer() const { return std::nullopt; }

Q_SIGNALS:
    void viewChanged();

protected:
    Page(Session& session, std::string name, QString title, QString question);

    virtual bool fits(const Run& run) const { return !run.isCompanion(); }
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    Session& session() const { return session_; }
    bool isOnShow() const { return isVisible() || staged_; }
    Inquiry inquiry() const { return {session_.cache(), shownRuns(), view_.text, view_.choices}; }
    void edit(const std::function<void(ViewState&)>& change);
    /// Shows the run if it is not shown, and otherwise hides it unless it is the only one.
    void toggleRun(const std::string& id);
    /// Returns the chosen runs, or else the newest run that fits, preferring a finished one.
    std::vector<Run> chosenOrNewest() const;
    /// Returns the offer, changed so that its runs appear beside those that are shown, on the same question.
    Offer besideShownRuns(Offer offered) const;
    /// Returns the newest run that fits and is `preferred`, or else the newest that fits, or else none.
    std::vector<Run> oneFittingRun(const std::function<bool(const Run&)>& preferred) const;
    void choose(const std::string& key, const Json& value);

    /// Merges `changes` into the choices; a null value removes a choice.
    void patch(const Json& changes);
    template <typename T>
    T choice(const std::string& key, T otherwise) const {
        return valueOr(view_.choices, key, std::move(otherwise));
    }

    // These functions make controls that edit the view's state and are updated when it changes.
    Chips* chipsFor(const std::string& key, const QString& label, std::vector<Option> options);
    /// Makes a chip that is on or off.
    QPushButton* toggleFor(const std::string& key, const QString& label, const QString& help);
    QLineEdit* fieldFor(const std::string& key, const QString& label, const QString& placeholder,
                        const char* role = "");
    /// Makes the field for the view's text, which takes effect once typing has paused for `pause` milliseconds.
    QLineEdit* fieldForText(const QString& label, const QString& placeholder, const char* role, int pause = 120);

private:
    void sync();

    Session& session_;
    ViewState view_;
    QString title_;
    QString question_;
    std::vector<std::pair<std::string, Chips*>> chips_;
    std::vector<std::pair<std::string, QLineEdit*>> fields_;
    std::vector<std::pair<std::string, QPushButton*>> toggles_;
    QLineEdit* textField_ = nullptr;
    QTimer typingPause_;
    bool staged_ = false;
};

/// Returns the name of the page that best suits a run's model.
std::string homePageOf(const Run& run);
/// Returns the view that opens a run: its homePageOf() once it has finished, and Train until then.
ViewState viewOfRun(const Run& run);

/// Says why a run that has not failed has no curve yet.
inline QString noCurveMessage(const Run& run) {
    return run.status == Status::Running ? "The first point of the curve is on its way." : "Training has not begun.";
}

/// Lists the built-in corpora and then the workspace's own, keyed by source. `current` is always included.
std::vector<Option> corpusOptions(const Session& session, const std::string& current);

/// Lists labelled data and parallel text, as corpusOptions() lists corpora.
std::vector<Option> taskOptions(const Session& session, const std::string& current);
/// Lists the tasks that label each word, without the held-out splits of the built-in ones.
std::vector<Option> wordTaskOptions(const Session& session);
/// Returns the default settings for reading a built-in or stored source. A task's include "format".
Json defaultsOfSource(const Session& session, const std::string& source);
/// Returns the source under which corpusOptions() lists a stored corpus.
std::string listedSource(const Session& session, const std::string& corpusId);

}  // namespace lexiscope
