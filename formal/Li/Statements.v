(** Written by formal/check --write from the catalogue. Do not edit. *)
From Coq Require Import List.
From MTL Require Import Definitions.
Import ListNotations.

(** * li2014.theorem9 *)

Definition li2014_theorem9 : Prop :=
  forall (T N : nat) (Rad : R) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  True ->
  erc T N (F_equal Rad T d x) = erc T N (F_s Inf Rad T d x).
